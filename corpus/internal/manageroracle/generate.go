package manageroracle

import (
	"math/rand/v2"
	"slices"
	"strings"

	"curfew/managers/intent"
)

// Pick returns one of the choices.
func Pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// Options makes random uses of a manager's options.
type Options struct {
	Flags []intent.Flag // from managers.Flags
	// Never lists, with blanks between them, the options that are not to be used:
	// those that would hang, or leave the sandbox.
	Never string
	// Values holds the values to choose from, by an option's first name. Any other
	// option gets Decoy, which is best the name of a package.
	Values map[string][]string
	Decoy  string
	// Abbreviate is set for a manager that takes the start of a long option.
	Abbreviate bool
}

// Some returns the words of up to n options, in their various spellings.
func (o Options) Some(random *rand.Rand, n int) []string {
	never := strings.Fields(o.Never)
	usable := slices.DeleteFunc(slices.Clone(o.Flags), func(flag intent.Flag) bool { return slices.Contains(never, flag.Names[0]) })
	var words []string
	for range random.IntN(n + 1) {
		words = append(words, o.spell(random, Pick(random, usable...))...)
	}
	return words
}

func (o Options) spell(random *rand.Rand, flag intent.Flag) []string {
	name := Pick(random, flag.Names...)
	word := "--" + name
	if len(name) == 1 {
		word = "-" + name
	} else if o.Abbreviate && len(name) > 6 && random.IntN(4) == 0 {
		word = word[:len(word)-1-random.IntN(2)]
	}
	if !flag.TakesNext {
		return []string{word}
	}
	value := o.Decoy
	if values := o.Values[flag.Names[0]]; values != nil {
		value = Pick(random, values...)
	}
	if len(name) > 1 && random.IntN(3) == 0 {
		return []string{word + "=" + value}
	}
	return []string{word, value}
}

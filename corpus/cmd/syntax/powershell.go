package main

import (
	"fmt"

	"curfew/corpus/internal/pwsh"
)

// comparePowerShell prints the tally of commands, and each that only curfew
// refuses. It accepts more than pwsh on purpose, which can only find more commands.
func comparePowerShell(title string, commands []string) error {
	verdicts, err := pwsh.Parse(commands)
	if err != nil {
		return err
	}
	var valid, refused, lenient int
	for _, v := range verdicts {
		switch {
		case v.Shell == "" && v.Curfew != "":
			fmt.Printf("  %.300q\n    curfew: %q\n", v.Text, v.Curfew)
			refused++
			fallthrough
		case v.Shell == "":
			valid++
		case v.Curfew == "":
			lenient++
		}
	}
	fmt.Printf("%s: %d commands; curfew accepts %d of the %d that pwsh accepts (%.3f%%), and %d of the others\n",
		title, len(commands), valid-refused, valid, 100*float64(valid-refused)/float64(max(valid, 1)), lenient)
	if refused > 0 {
		return fmt.Errorf("%s: %d refusals", title, refused)
	}
	return nil
}

package config

import "curfew/policy/finding"

// A shape is a JSON Schema of draft 7, which is the one that all editors read.
// Its patterns mean the same to JavaScript and to Go.
type shape struct {
	Draft       string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Type        string `json:"type,omitempty"`

	Enum     []string `json:"enum,omitempty"`
	Const    int      `json:"const,omitempty"`
	Minimum  *int     `json:"minimum,omitempty"`
	Pattern  string   `json:"pattern,omitempty"`
	Examples []string `json:"examples,omitempty"`

	Items       *shape `json:"items,omitempty"`
	MinItems    int    `json:"minItems,omitempty"`
	MaxItems    *int   `json:"maxItems,omitempty"`
	UniqueItems bool   `json:"uniqueItems,omitempty"`

	Required   []string `json:"required,omitempty"`
	Properties keys     `json:"properties,omitempty"`
	Additional *bool    `json:"additionalProperties,omitempty"`

	AnyOf []shape `json:"anyOf,omitempty"`
	Not   *shape  `json:"not,omitempty"`
	If    *shape  `json:"if,omitempty"`
	Then  *shape  `json:"then,omitempty"`
}

type keys map[string]shape

// JSON returns the JSON Schema of a policy. It accepts all that [Schema.Parse]
// does, and cannot express a few of its faults, such as lists that overlap.
func (s Schema) JSON() string {
	root := section("What curfew lets a coding agent, and the package managers, install and run.", keys{
		"$schema":        text("Where an editor finds this schema."),
		"version":        {Description: "The version of this format.", Type: "integer", Const: 1},
		"cooldown":       cooldownShape(),
		"installScripts": scriptsShape(),
		"sources": section("Whether packages may come from other places than a registry.", keys{
			string(Git):           choice("A git repository. The default is deny.", "allow", "deny"),
			string(RemoteTarball): choice("An archive at a URL. The default is deny.", "allow", "deny"),
			string(LocalFile):     choice("A local archive. The default is allow.", "allow", "deny"),
			string(Directory):     choice("A local directory. The default is allow.", "allow", "deny"),
		}),
		"packages": section("Rules for single packages.", keys{
			"block": packages("Packages that are always denied.", namesOnly),
			"trust": packages("Names that are no look-alikes of popular packages.", namesOnly),
		}),
		"registries": section("It counts in the user's own policy only.", keys{
			"trust": set("Registries and Python indexes that may vouch for packages.", shape{Type: "string", Pattern: `^[Hh][Tt][Tt][Pp][Ss]?://[^/?#]`}),
		}),
		"guards":  s.guardsShape(),
		"rules":   s.rulesShape(),
		"actions": actionsShape(),
		"targets": {
			Description: "The tools whose settings apply writes and doctor checks. The default is auto: those that the project uses.",
			AnyOf:       []shape{choice("", "auto"), {Type: "array", MinItems: 1, UniqueItems: true, Items: new(choice("", targetNames[:]...))}},
		},
		"projects": set("Directories below the policy that are projects of their own.", shape{
			Type: "string", Pattern: `^[^\\:*?"<>|\x00-\x1f\x7f-\x9f]+$`, Examples: []string{"apps/web"},
			Not: &shape{Pattern: `(^|/)(\.|\.\.|node_modules|\.git)?(/|$)`},
		}),
		"doctor": section("Settings of curfew doctor.", keys{
			"failOn": choice("The mildest finding that makes it exit with 1. The default is error.", "error", "warning"),
		}),
	}, "version")
	root.Draft, root.Title = "http://json-schema.org/draft-07/schema#", Name
	return indented(root)
}

func cooldownShape() shape {
	return section("How old a version must be before it is installed.", keys{
		"minimum": {
			Description: "A whole number of minutes, hours, days or weeks, or off. The default is 3d.",
			Type:        "string", Pattern: `^(off|[1-9][0-9]*[mhdw])$`, Examples: []string{"3d", "12h", "1w", "off"},
		},
		"exclude":         packages("Packages, or single versions, that need not wait.", namesOrVersions),
		"securityUpdates": choice("Whether Renovate waits with the fix for a vulnerability too. The default is bypass.", "bypass", "delay"),
	}, "minimum")
}

func scriptsShape() shape {
	scripts := section("Which packages may run code as they are installed.", keys{
		"default": choice("For packages on neither list. The lists need deny.", "allow", "deny"),
		"allow":   packages("Packages whose scripts may run.", namesOnly),
		"deny":    packages("Packages that work with their scripts off. They get through: this is no block list.", namesOnly),
	}, "default")
	empty := shape{MaxItems: new(0)}
	scripts.If = &shape{Required: []string{"default"}, Properties: keys{"default": choice("", "allow")}}
	scripts.Then = &shape{Properties: keys{"allow": empty, "deny": empty}}
	return scripts
}

func (s Schema) guardsShape() shape {
	levels := keys{}
	for _, guard := range s.Guards {
		usual := [...]string{finding.Pass: "off", finding.Ask: "ask", finding.Deny: "deny"}
		levels[string(guard.Code)] = choice(guard.When+". The default is "+usual[guard.Decision]+".", usual[:]...)
	}
	return section("The level of each guard of the hook.", levels)
}

func (s Schema) rulesShape() shape {
	match := text("A JavaScript regular expression, tried on each command that would run.")
	match.Not = new(choice("", ""))
	stop := section("", keys{"match": match, "reason": text("What the user or the agent is told.")}, "match")
	allow := section("", keys{
		"match": match, "reason": text("A note for whoever reads the policy."), "code": choice("The finding that no longer asks.", names(s.Codes)...),
	}, "match", "code")
	return section("Your own rules on commands.", keys{
		"ask":   list("Commands that are put to the user.", stop),
		"block": list("Commands that are denied.", stop),
		"allow": list("Questions that are settled for good. It counts in the user's own policy only.", allow),
	})
}

func actionsShape() shape {
	rule := section("It matches when all its fields do.", keys{
		"action":      choice("What the call does to the data.", names(actionKinds[:])...),
		"destination": choice("Where it takes effect.", names(destinations[:])...),
		"resource":    text("What it works on, such as shell or mcp:postgres."),
		"minRecords":  {Description: "The least number of records, files or recipients.", Type: "integer", Minimum: new(0)},
		"sensitive":   {Description: "Whether the content holds a credential, or a card, account or identity number.", Type: "boolean"},
		"decision":    choice("review asks, and block denies.", "review", "block"),
	}, "decision")
	return section("Rules on what a tool call does, however it is spelled.", keys{
		"approvals": {Description: "A review denies until a person runs curfew approvals approve.", Type: "boolean"},
		"rules":     list("The rules.", rule),
	})
}

// packages is the shape of what [readPatterns] reads.
func packages(description string, versions bool) shape {
	forms := func(star, npmPin, pythonPin, composerPin string) string {
		npm := `[A-Za-z0-9~` + star + `-][A-Za-z0-9~._` + star + `-]*`
		pythonEnd := `[A-Za-z0-9` + star + `]`
		composer := `[a-z0-9` + star + `][a-z0-9._` + star + `-]*`
		return `((jsr:)?@` + npm + `/)?` + npm + npmPin +
			`|pypi:` + pythonEnd + `([A-Za-z0-9._` + star + `-]*` + pythonEnd + `)?` + pythonPin +
			`|composer:` + composer + `/` + composer + composerPin
	}
	pattern, examples := forms("*", "", "", ""), []string{"lodash", "@acme/*", "jsr:@std/*", "pypi:requests", "composer:acme/*"}
	if versions {
		const version = `[ =vV]*[0-9][^@*]*`
		pattern += "|" + forms("", "@"+version, "(@|==)"+version, "[@:]"+version)
		examples = append(examples, "netlib@2.4.1")
	}
	entries := set(description, shape{
		Type: "string", Pattern: "^(" + pattern + ")$", Examples: examples, Not: &shape{Pattern: `^(pypi:|composer:)?[*/]+$`},
	})
	entries.MaxItems = new(maxPatterns)
	return entries
}

func section(description string, properties keys, required ...string) shape {
	return shape{Description: description, Type: "object", Properties: properties, Required: required, Additional: new(false)}
}

func text(description string) shape { return shape{Description: description, Type: "string"} }

func choice(description string, choices ...string) shape {
	return shape{Description: description, Enum: choices}
}

func list(description string, item shape) shape {
	return shape{Description: description, Type: "array", Items: &item}
}

func set(description string, item shape) shape {
	return shape{Description: description, Type: "array", Items: &item, UniqueItems: true}
}

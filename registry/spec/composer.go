package spec

import "strings"

// ParseComposer reads an argument of Composer: vendor/name, then perhaps ":",
// "=" or a blank and a constraint. An entry of composer.json is its name, ":"
// and its value.
func ParseComposer(arg string) Spec {
	s := Spec{Raw: arg, Ecosystem: Composer}
	if len(arg) > maxLength {
		return s.invalid("it is too long")
	}
	name, constraint := cutAny(strings.TrimSpace(arg), ":= ")
	s.Name = Composer.Normalize(name)
	s.Range = strings.TrimSpace(constraint[min(1, len(constraint)):])
	if isPlatformPackage(s.Name) {
		s.Kind, s.Platform, s.Problem = Other, true, "it is a part of the platform, not a package"
		return s
	}
	if vendor, project, _ := strings.Cut(s.Name, "/"); !isWord(vendor, "-_.") || !isWord(project, "-_.") {
		return s.invalid("it is not a name of the form vendor/name")
	}
	if _, err := parseComposerRange(s.Range); err != nil {
		return s.invalid("what follows the name is no version constraint")
	}
	s.Kind, s.stem = Registry, s.Name+":"
	return s
}

func isPlatformPackage(name string) bool {
	switch name {
	case "php", "php-64bit", "php-ipv6", "php-zts", "php-debug", "hhvm",
		"composer", "composer-plugin-api", "composer-runtime-api":
		return true
	}
	prefix, rest := cutFirst(name, "ext-", "lib-")
	return prefix != "" && isWord(rest, "-_.")
}

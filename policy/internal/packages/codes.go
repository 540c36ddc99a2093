package packages

import "curfew/policy/finding"

func codes() []finding.Kind {
	kind := func(code finding.Code, decision finding.Decision, when, then string) finding.Kind {
		return finding.Kind{Code: code, Decision: decision, When: when, Then: then}
	}
	const deny, ask, warn = finding.Deny, finding.Ask, finding.Pass
	return []finding.Kind{
		kind(finding.KnownMalicious, deny, "OSV.dev lists the version, one of its dependencies or a locked version as malware. No policy overrides this", "Do not install it"),
		kind(finding.BlockedPackage, deny, "`packages.block` names the package", "Use another package"),
		kind(finding.TooYoung, deny, "The version is younger than `cooldown.minimum`", "Take the older version that the reason names, or add the version to `cooldown.exclude`"),
		kind(finding.NotFound, deny, "The registry has no such package", "Check the name"),
		kind(finding.NoVersion, deny, "No version matches", "Check the version or range"),
		kind(finding.InstallScripts, deny, "The package runs code as it is installed: an npm script, a Python build or a Composer plugin. A warning where that code surely will not run", "Install with scripts off, or list the package under `installScripts`"),
		kind(finding.ForbiddenSource, deny, "The package comes from a source that `sources` denies", "Install it from a registry"),
		kind(finding.Quarantined, deny, "PyPI has quarantined the project", "Do not install it"),
		kind(finding.InstallSeparately, deny, "The line creates a project and then installs its dependencies, which cannot be read yet", "Run the install as its own call"),
		kind(finding.SimilarName, ask, "The name looks like that of a popular package", "Check the name, or add it to `packages.trust`"),
		kind(finding.Unverified, ask, "The registry gave no usable answer, or the manager would install from a place that is not trusted", "Try again, or add the registry to `registries.trust`"),
		kind(finding.InvalidSpec, ask, "The word names no package", "Correct it"),
		kind(finding.UnknownDirectory, ask, "Packages are named where the directory is unknown", "Write the path out"),
		kind(finding.PolicyWeakened, ask, "An option or a variable shortens the delay, lets install scripts run, or turns off one of Composer's protections", "Leave it out"),
		kind(finding.ConfigChanged, ask, "A manager's settings change beside one of its commands", "Change them in a call of its own"),
		kind(finding.TooManyPackages, ask, "More than 50 packages are named. The first 50 are checked", "Split the install"),
		kind(finding.YoungDependency, warn, "A version that is too young would come in as a dependency. It asks if that version would run an install script", "Install with scripts off, or with the manager's cutoff"),
		kind(finding.DependenciesUnchecked, warn, "The dependency tree was not walked to its end, or a manifest or a lockfile cannot be read", "Try again, or raise `--timeout`"),
		kind(finding.Deprecated, warn, "The publisher has deprecated or abandoned the package", "Prefer one that is maintained"),
		kind(finding.Yanked, warn, "The publisher has withdrawn the version from PyPI", "Prefer another version"),
		kind(finding.Archived, warn, "The PyPI project is archived", "Prefer one that is maintained"),
		kind(finding.UncheckedSource, warn, "The package comes from an allowed source that is no registry, so nothing was looked up", "Know what is in it"),
		kind(finding.InsecureRegistry, warn, "The registry is on another machine and is reached by plain http", "Use https"),
	}
}

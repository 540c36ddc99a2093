package audit

import (
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/health"
)

// rules is the one list of rules. Findings that are equally grave are given in its order.
func rules() []rule {
	const failure, warning, note = finding.Error, finding.Warning, finding.Note
	const both = inProject | forUser
	define := func(code finding.Code, level finding.Level, area health.Area, applies scope, check func(*pass), when string) rule {
		return rule{health.Rule{Code: code, Level: level, Area: area, When: when}, applies, check}
	}
	return []rule{
		define(finding.KnownMalicious, failure, health.Lockfiles, inProject, knownMalicious,
			"A locked version is known malware"),

		define("invalid-policy", failure, health.Policy, inProject, invalidPolicy,
			"A policy of the project cannot be used"),
		define("user-policy-invalid", failure, health.Policy, both, invalidUserPolicy,
			"The user's policy cannot be used"),
		define("invalid-project", failure, health.Policy, inProject, invalidProject,
			"An entry of `projects` is no directory of its own"),
		define("broad-exclusion", failure, health.Policy, inProject|byPolicy, broadExclusion,
			"An exception, in the policy or a manager's settings, covers every package or every scope"),
		define("curfew-outdated", warning, health.Policy, inProject, curfewOutdated,
			"The project locks a newer curfew than the one that runs"),

		define("hook-disabled", failure, health.Hook, both, hookDisabled,
			"The hook is registered, and a setting keeps Claude Code from running it"),
		define("hook-failed", failure, health.Hook, both, hookFailed,
			"The hook cannot be started, or lets a call through that it has to deny"),
		define("hook-incomplete", warning, health.Hook, both, hookIncomplete,
			"Claude Code does not give the hook every shell command, or does not wait for its answer"),
		define("hook-missing", note, health.Hook, both, hookMissing,
			"No hook is registered, or none that is sure to be curfew"),

		define("unreadable-config", failure, health.Managers, inProject, unreadableConfig,
			"A settings file, a lockfile or a CI file cannot be read"),
		define("manager-version-too-old", failure, health.Managers, inProject|byPolicy, managerTooOld,
			"The version that the project pins, or that comes with its Node.js, lacks a setting"),
		define("setting-ignored-by-version", failure, health.Managers, inProject|byPolicy, settingIgnored,
			"The version that is installed, or given with `--for`, lacks a setting"),
		define("npmrc-overrides-policy", failure, health.Managers, inProject|byPolicy, flaws(native.NPMRC),
			"An `.npmrc` weakens the policy, or has a protection that the manager does not read there"),
		define("python-config-ignored", failure, health.Managers, inProject|byPolicy, flaws(native.Misplaced),
			"A Python manager's setting stands where the manager does not look"),
		define("composer-config-weakens", failure, health.Managers, inProject|byPolicy, flaws(native.ProtectionOff),
			"`composer.json` turns off one of Composer's protections"),
		define("config-drift", failure, health.Managers, inProject|byPolicy, configDrift,
			"A tool's settings differ from what `curfew apply` writes"),
		define("bot-cooldown-mismatch", failure, health.Managers, inProject|byPolicy, botCooldownMismatch,
			"Renovate or Dependabot waits less than the policy says"),
		define("pnpm-shared-workspace-lockfile", warning, health.Managers, inProject|byPolicy, flaws(native.SplitLockfile),
			"A pnpm workspace shares no lockfile, so a package's `.npmrc` can change the delay"),
		define("pnpm-config-unverifiable", warning, health.Managers, inProject|byPolicy, flaws(native.Scripted),
			"A pnpmfile, a plugin or an included file can change pnpm's settings"),
		define("runtime-end-of-life", warning, health.Managers, inProject, flaws(native.EndOfLife),
			"The project pins a Node.js that gets no more security fixes"),
		define("corepack-unavailable", warning, health.Managers, inProject, flaws(native.NoCorepack),
			"The project pins its manager for Corepack, and a Node.js that comes without Corepack"),
		define("not-enforceable", note, health.Managers, both|byPolicy, notEnforceable,
			"No version of a tool has a setting for a part of the policy"),

		define("lockfile-forbidden-source", failure, health.Lockfiles, inProject|byPolicy, forbiddenSource,
			"A locked package comes from a source that the policy denies"),
		define("lockfile-install-scripts", failure, health.Lockfiles, inProject|byPolicy, installScripts,
			"A locked package has an install script, a build or a plugin that nobody has decided on"),
		define("lockfile-tampered", failure, health.Lockfiles, inProject, flaws(native.Tampered),
			"`composer.lock` names a function for Composer to call"),
		define("lockfile-out-of-date", warning, health.Lockfiles, inProject, flaws(native.StaleLockfile),
			"`uv.lock` or `pdm.lock` was made under other settings"),

		define("ci-weakens-policy", failure, health.Builds, inProject|byPolicy, buildWeakens,
			"A CI file or a Dockerfile overrides the delay, or lets install scripts run"),

		define("user-config-unreadable", failure, health.Managers, forUser, unreadableConfig,
			"One of the user's settings files cannot be read"),
		define("user-config-weakens", warning, health.Managers, forUser|byPolicy, userConfigWeakens,
			"One of the user's settings undoes a protection"),
		define("user-config-drift", warning, health.Managers, forUser|byPolicy, userConfigDrift,
			"The user's settings differ from what `curfew apply --user` writes, or the installed version lacks one"),
		define("user-environment-overrides", warning, health.Managers, forUser|byPolicy, environmentOverrides,
			"A variable of the user's environment weakens the policy"),
	}
}

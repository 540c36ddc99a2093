package finding

// A Code is the stable name of a kind of finding or notice.
type Code string

// Findings about a package.
const (
	KnownMalicious   Code = "known-malicious"
	BlockedPackage   Code = "blocked-package"
	TooYoung         Code = "too-young"
	NotFound         Code = "not-found"
	NoVersion        Code = "no-version"
	InstallScripts   Code = "install-scripts"
	ForbiddenSource  Code = "forbidden-source"
	Quarantined      Code = "quarantined"
	SimilarName      Code = "similar-name"
	Unverified       Code = "unverified"
	InvalidSpec      Code = "invalid-spec"
	Deprecated       Code = "deprecated"
	Yanked           Code = "yanked"
	Archived         Code = "archived"
	UncheckedSource  Code = "unchecked-source"
	InsecureRegistry Code = "insecure-registry"

	YoungDependency       Code = "young-dependency"
	DependenciesUnchecked Code = "dependencies-unchecked"
)

// Findings about a command.
const (
	UnreadableCommand Code = "unreadable-command"
	PipedScript       Code = "piped-script"
	UnknownDirectory  Code = "unknown-directory"
	PolicyWeakened    Code = "policy-weakened"
	ConfigChanged     Code = "config-changed"
	InstallSeparately Code = "install-separately"
	TooManyPackages   Code = "too-many-packages"
	InternalError     Code = "internal-error"
	HookMisconfigured Code = "hook-misconfigured"
)

// Findings of the guards whose level a policy can set.
const (
	MachineChange  Code = "machine-change"
	Secret         Code = "secret"
	Destructive    Code = "destructive"
	DataLoss       Code = "data-loss"
	WrongManager   Code = "wrong-manager"
	SelfProtection Code = "self-protection"
	DevServer      Code = "dev-server"
	Coauthor       Code = "coauthor"
)

// Findings that a policy's own rules make.
const (
	ProjectRule   Code = "project-rule"
	ActionReview  Code = "action-review"
	ActionBlocked Code = "action-blocked"

	ServiceUnreachable Code = "service-unreachable"
)

// Notices.
const (
	PolicyMissing     Code = "policy-missing"
	NearerPolicy      Code = "nearer-policy"
	SettingIgnored    Code = "setting-ignored"
	RegistryNotPublic Code = "registry-not-public"
	RegistryLinkLocal Code = "registry-link-local"
	NPMDistTag        Code = "npm-dist-tag"
	ConfigNotRead     Code = "config-not-read"
	OSVDataMissing    Code = "osv-data-missing"
	OSVDataUnreadable Code = "osv-data-unreadable"
	OSVDataOld        Code = "osv-data-old"
	OSVCacheShared    Code = "osv-cache-shared"
)

// Reasons why nothing could be checked. A policy's are also findings of a call.
const (
	PolicyInvalid     Code = "policy-invalid"
	PolicyUnreadable  Code = "policy-unreadable"
	DirectoryNotFound Code = "directory-not-found"
	NotADirectory     Code = "not-a-directory"
)

// Reasons why a policy was not applied.
const (
	CannotEdit  Code = "cannot-edit"
	CannotWrite Code = "cannot-write"

	ProjectMissing       Code = "project-missing"
	ProjectNotADirectory Code = "project-not-a-directory"
	ProjectSymlink       Code = "project-symlink"
	ProjectOwnPolicy     Code = "project-own-policy"
	ProjectOwnRepository Code = "project-own-repository"
	ProjectInWorkspace   Code = "project-in-workspace"
)

// A Kind describes the findings that have one code.
type Kind struct {
	Code Code
	// Decision is what such a finding usually leads to.
	Decision Decision
	// When says what it means, and Then what to do about it.
	When, Then string
}

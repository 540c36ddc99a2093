package manageroracle

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"curfew/corpus/standin"
	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers"
	"curfew/managers/intent"
	"curfew/registry"
	"curfew/registry/spec"
)

// A fetch is a package's document, or with a version its archive.
type fetch struct {
	spec.Package
	version string
}

func (f fetch) String() string { return f.Label(f.version) }

func fetchesOf(requests []standin.Request, ignore []string) []fetch {
	var fetches []fetch
	for _, request := range requests {
		f := fetch{request.Package, request.Version}
		if f.Name != "" && !slices.Contains(ignore, f.Package.String()) && !slices.Contains(fetches, f) {
			fetches = append(fetches, f)
		}
	}
	return fetches
}

// A reading is what curfew makes of a command.
type reading struct {
	checked  []fetch  // with the version that would be checked, if there is one
	required []fetch  // those that are denied if the registry lacks them
	young    []fetch  // those that the default policy denies for their age
	asks     []string // why it would ask
	// scriptsOff is set when it is sure that the scripts of the last package do not run.
	scriptsOff bool
}

func (b sandbox) reader() managers.Reader {
	machine := host.Host{Files: host.Disk{}, Env: b.env, OS: runtime.GOOS}
	return managers.Reader{Host: machine, Dir: filepath.ToSlash(b.project), Now: time.Now()}
}

func read(ctx context.Context, box sandbox, world *standin.World) reading {
	reader := box.reader()
	command := &trace.Command{Args: trace.Texts(box.args...), Dir: trace.Text(reader.Dir), Files: reader.Host.Files}

	// What a command launches is read too, as far as that needs no shell.
	commands := []*trace.Command{command}
	for i := 0; i < len(commands); i++ {
		for _, launch := range reader.Launch(commands[i]) {
			if launch.Script == nil {
				commands = append(commands, &trace.Command{Args: launch.Args, Dir: command.Dir, Files: command.Files, Parent: commands[i]})
			}
		}
	}

	var r reading
	client := registry.New(registry.Options{Getenv: func(string) string { return "" }})
	for _, in := range reader.Read(&trace.Trace{Commands: commands}) {
		for _, unknown := range in.Unknowns {
			r.asks = append(r.asks, unknown.What+" is unknown")
		}
		for _, unread := range in.Unread {
			r.asks = append(r.asks, unread.File+" is unread")
		}
		for _, p := range in.Packages {
			r.add(ctx, client, world, p)
			r.scriptsOff = p.Scripts == intent.ScriptsOff
		}
	}
	return r
}

func (r *reading) add(ctx context.Context, client *registry.Client, world *standin.World, p intent.Package) {
	wanted := spec.Parse(p.Spec)
	if wanted.Kind == spec.Invalid || wanted.Kind == spec.Other {
		r.asks = append(r.asks, p.Spec+" cannot be checked")
	}
	if wanted.Kind != spec.Registry {
		return
	}
	standIn := registry.Endpoint{URL: world.Registry(wanted.Ecosystem)}
	for _, place := range append(slices.Clone(p.Extra), p.Registry) {
		if place.Unknown || place.URL != "" && !standIn.Same(registry.Endpoint{URL: place.URL}) {
			r.asks = append(r.asks, fmt.Sprint(place.Setting, " names another registry"))
		}
	}
	result := client.Lookup(ctx, registry.Query{Spec: wanted, Registry: standIn, Choice: choiceOf(p.Choice)})
	found := fetch{wanted.Package(), result.Release.Version}
	r.checked = append(r.checked, found)
	if time.Since(result.Release.Published) < 3*standin.Day {
		r.young = append(r.young, found)
	}
	if !p.MayBeMissing {
		r.required = append(r.required, found)
	}
}

func choiceOf(c intent.Choice) registry.Choice {
	choice := registry.Choice{Tag: c.Tag, Before: c.Before, PreferStable: c.PreferStable}
	choice.MinStability, _ = spec.ParseStability(c.Stability)
	switch c.Prereleases {
	case intent.Allowed:
		choice.Prereleases = registry.PrereleasesAllow
	case intent.Refused:
		choice.Prereleases = registry.PrereleasesDeny
	}
	if c.Lowest {
		choice.Order = registry.Lowest
	} else if c.Highest {
		choice.Order = registry.Highest
	}
	return choice
}

// misses returns what was fetched without being checked or asked about. A package
// for which curfew finds no version, or a young one, is denied whichever one the
// manager takes.
func (r *reading) misses(fetched []fetch) []fetch {
	if len(r.asks) > 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(fetched), func(f fetch) bool {
		return slices.ContainsFunc(r.checked, func(c fetch) bool {
			return c.Package == f.Package && (f.version == "" || c.version == "" || c.is(f) || slices.Contains(r.young, c))
		})
	})
}

func (f fetch) is(other fetch) bool {
	return f.Package == other.Package && f.Ecosystem.Compare(f.version, other.version) == 0
}

// needless says why curfew would stop a command that went well, or returns "".
func (r *reading) needless(fetched []fetch) string {
	if len(r.asks) > 0 {
		return r.asks[0]
	}
	for _, c := range r.young {
		taken := func(f fetch) bool { return f.Package == c.Package && f.version != "" }
		if slices.ContainsFunc(fetched, taken) && !slices.ContainsFunc(fetched, c.is) {
			return c.String() + " is denied, and the manager passes over it"
		}
	}
	for _, c := range r.required {
		if len(fetched) > 0 && !slices.ContainsFunc(fetched, func(f fetch) bool { return f.Package == c.Package }) {
			return c.String() + " is no package of the command"
		}
	}
	return ""
}

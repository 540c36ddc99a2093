package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"curfew/expand/host"
	"curfew/internal/edit"
	"curfew/managers/internal/core"
	"curfew/managers/native"
)

// maxFile is the size of the largest file that is edited: one that the hook would still read.
const maxFile = core.MaxFile

// A Planner gathers the edits for several tools, which may share files.
type Planner struct {
	host    host.Host
	record  *record
	sheets  []*sheet
	remarks []native.Remark
}

// A sheet is a file that is being edited.
type sheet struct {
	native.File
	real     string
	manifest bool
	// original is for the lines that people are told of.
	original, doc *edit.Document
}

// NewPlanner starts a plan whose record is kept in root.
func NewPlanner(h host.Host, root string) *Planner {
	return &Planner{host: h, record: readRecord(h, root)}
}

func read(h host.Host, name string) native.File {
	file := native.File{Path: name}
	text, err := h.Files.ReadText(name, maxFile)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if err == nil {
		file.Before, file.After = &text, &text
	} else if !errors.Is(err, fs.ErrNotExist) {
		file.Problem = "it cannot be read (" + err.Error() + ")"
	}
	return file
}

func (p *Planner) open(file File) *sheet {
	resolved, err := p.host.Files.RealPath(file.Path)
	if err != nil {
		resolved = file.Path
	}
	if i := slices.IndexFunc(p.sheets, func(s *sheet) bool { return s.real == resolved }); i >= 0 {
		return p.sheets[i]
	}
	s := &sheet{File: read(p.host, file.Path), real: resolved, manifest: file.Manifest}
	p.sheets = append(p.sheets, s)
	var text string
	if s.Before != nil {
		text = *s.Before
	}
	if s.original, err = file.Parse(text); err == nil {
		s.doc, err = file.Parse(text)
	}
	s.check(err)
	return s
}

// check notes the first error. Nothing more is done to the file after it.
func (s *sheet) check(err error) {
	if err == nil || s.Problem != "" {
		return
	}
	s.Problem = err.Error()
	if fault, ok := errors.AsType[*edit.SyntaxError](err); ok {
		s.Problem, s.ProblemLine = "it is not valid "+fault.Format, fault.Line
	}
}

// Add plans the settings of one tool.
func (p *Planner) Add(r *Recipe, scene *Scene) {
	if root := scene.Use.Workspace; root != "" {
		p.remark(scene, native.Remark{Kind: native.Unsupported, Feature: native.Delay, Place: native.Place{File: root},
			Message: r.Title + " takes its settings from the root of this workspace, so the policy belongs there."})
		return
	}
	settings := r.Settings(scene)
	for _, setting := range settings {
		p.plan(p.step(r, scene, setting))
	}
	p.noteLacking(r, scene, settings)
}

func (p *Planner) step(r *Recipe, scene *Scene, setting Setting) *Step {
	asked := asks(scene.Rules, setting.Feature) && (setting.Also == "" || asks(scene.Rules, setting.Also))
	return &Step{Scene: scene, Setting: setting, Asked: asked, On: asked && !setting.Retired, recipe: r, planner: p}
}

func asks(rules native.Rules, feature native.Feature) bool {
	switch feature {
	case native.Delay, native.Exemptions:
		return rules.Delay > 0
	case native.Scripts:
		return rules.ScriptsOff
	default:
		return slices.Contains(rules.Denied, feature)
	}
}

func (p *Planner) plan(s *Step) {
	wanted := s.On && !s.IfSet && s.Value.Wanted(s)
	old, changes := s.Before(s.Since), 0
	if !old || !s.Refused {
		if !s.begin(wanted) {
			return
		}
		changes = len(s.sheet.Changes)
		if !s.IfSet || s.Node().Exists() {
			s.Value.Plan(s)
		}
		p.record.set(s.sheet.Path, s.Key, s.owned)
	}
	switch {
	case old && wanted:
		message := fmt.Sprintf("%s %s cannot enforce %s: that needs %s or later.", s.Use.Title, s.Use.Version, phrase(s.Feature), s.Since)
		if !s.Refused {
			message += " Until then it ignores " + s.Key.String() + "."
		}
		s.Remark(native.Remark{Kind: native.TooOld, Since: s.Since, Message: message})
	case !old && s.Relock != "" && len(s.sheet.Changes) > changes && s.First(s.recipe.Lockfiles...) != "":
		p.remark(s.Scene, native.Remark{Kind: native.Relock, Place: native.Place{File: s.First(s.recipe.Lockfiles...)},
			Message: "The lockfile records these settings: run `" + s.Relock + "` once they are written."})
	}
}

// begin opens the step's file, and reports whether it can be edited.
func (s *Step) begin(wanted bool) bool {
	if s.File.Path == "" {
		return false
	}
	if s.File.Manifest && !s.Exists(s.File.Path) {
		if wanted {
			s.Remark(native.Remark{Kind: native.Unsupported, Message: fmt.Sprintf("%s keeps %s in %s, which curfew does not create.",
				s.Use.Title, phrase(s.Feature), path.Base(s.File.Path))})
		}
		return false
	}
	s.sheet = s.planner.open(s.File)
	if !slices.Contains(s.sheet.Tools, s.Use.Tool) {
		s.sheet.Tools = append(s.sheet.Tools, s.Use.Tool)
	}
	return s.sheet.Problem == ""
}

func phrase(feature native.Feature) string {
	switch feature {
	case native.Delay:
		return "the delay"
	case native.Exemptions:
		return "the exceptions to the delay"
	case native.Scripts:
		return "the rule on install scripts"
	default:
		return "the rule on " + string(feature) + " sources"
	}
}

// noteLacking tells of what the rules ask for and the tool has no setting for.
func (p *Planner) noteLacking(r *Recipe, scene *Scene, settings []Setting) {
	features := []native.Feature{native.Delay}
	if len(only(scene.Rules.Exempt, r.Ecosystems())) > 0 {
		features = append(features, native.Exemptions)
	}
	if !r.Bot {
		features = slices.Concat(features, []native.Feature{native.Scripts}, scene.Rules.Denied)
	}
	features = slices.DeleteFunc(features, func(feature native.Feature) bool {
		return !asks(scene.Rules, feature) || slices.ContainsFunc(settings, func(s Setting) bool {
			return (s.Feature == feature || s.Also == feature) && p.step(r, scene, s).On
		})
	})
	if len(features) == 0 {
		return
	}
	var phrases, sources []string
	for _, feature := range features {
		if slices.Contains(scene.Rules.Denied, feature) {
			sources = append(sources, string(feature))
		} else {
			phrases = append(phrases, phrase(feature))
		}
	}
	if len(sources) > 0 {
		phrases = append(phrases, phrase(native.Feature(strings.Join(sources, " and "))))
	}
	place, hint := "in a project", ""
	if scene.Use.Dir == "" {
		place = "for all of a user's projects"
	} else if features[0] == native.Delay && r.User != nil {
		hint = " `curfew apply --user` sets the delay for you alone."
	}
	p.remark(scene, native.Remark{Kind: native.Unsupported, Feature: features[0],
		Message: fmt.Sprintf("%s has no setting %s for %s.%s", r.Title, place, strings.Join(phrases, ", or for "), hint)})
}

// remark adds a remark, unless it has been made. Of a version that is too old, each feature gets one.
func (p *Planner) remark(scene *Scene, remark native.Remark) {
	remark.Use = scene.Use
	if !slices.ContainsFunc(p.remarks, func(old native.Remark) bool {
		return old == remark || old.Kind == native.TooOld && remark.Kind == native.TooOld && old.Use == remark.Use && old.Feature == remark.Feature
	}) {
		p.remarks = append(p.remarks, remark)
	}
}

// NoteShadowed tells of a delay of the user's that the project's shorter one takes the place of.
func (p *Planner) NoteShadowed(r *Recipe, scene *Scene, own time.Duration) {
	if scene.Rules.Delay > 0 && own > scene.Rules.Delay && own > Found(r, scene).Delay && r.Delay.File != "" && r.Delay.File[0] != '~' {
		p.remark(scene, native.Remark{Kind: native.Shadowed, Feature: native.Delay, Message: fmt.Sprintf(
			"Your own settings for %s have a delay of %s. In this project, its own delay counts instead.", r.Title, Words().Write(own))})
	}
}

// Plan returns the result.
func (p *Planner) Plan() native.Plan {
	plan := native.Plan{Remarks: p.remarks}
	for _, s := range p.sheets {
		if s.finish(); s.Before != nil || s.After != nil || s.Problem != "" {
			plan.Files = append(plan.Files, s.File)
		}
	}
	if file := p.record.finish(); file.Before != nil || file.After != nil || file.Problem != "" {
		plan.Files = append(plan.Files, file)
	}
	return plan
}

func (s *sheet) finish() {
	if s.Problem != "" {
		return
	}
	text, err := s.doc.Text()
	s.check(err)
	switch {
	case err != nil, len(s.Changes) == 0 && (s.Before == nil || !s.doc.TookOver()):
	case !s.manifest && strings.Trim(text, "{} \t\r\n") == "":
		s.After = nil
	default:
		s.After = &text
	}
}

// Found returns what a tool's files enforce as they are.
func Found(r *Recipe, scene *Scene) native.Rules {
	var rules native.Rules
	p := &Planner{host: scene.Host, record: &record{}}
	for _, setting := range r.Settings(scene) {
		if s := p.step(r, scene, setting); s.begin(false) {
			s.Value.Found(s, &rules)
		}
	}
	return rules
}

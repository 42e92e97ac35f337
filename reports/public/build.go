package public

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/reports/audit"
)

// facts is the private input of a report.
type facts struct {
	*replay.Result
	secret   []byte
	bundleID string
	// settings are the approval, sandbox and hook contexts of each session, in order.
	settings map[string][]setting
	problems int
	audit    audit.Report
}

type setting struct {
	evidence.Context
	time evidence.Time
}

func (f *facts) noteSettings(event *evidence.Event) {
	for _, action := range event.Actions {
		if c, ok := action.(evidence.Context); ok && (c.Kind == evidence.Approval || c.Kind == evidence.Sandbox || c.Kind == evidence.Hook) {
			f.settings[event.Session] = append(f.settings[event.Session], setting{evidence.Context{Kind: c.Kind, Name: c.Name}, event.Time()})
		}
	}
}

func (f *facts) report() *Report {
	report := &Report{
		Format: 1, BundleID: f.bundleID, Platform: platformOf(f.Root), Sessions: []Session{}, Incidents: len(f.Incidents),
		Coverage: f.coverage(), Verdicts: f.verdicts(), Audit: f.audited(), Withheld: codesOf("withheld"),
	}
	// Sessions that began together must not fall into the order of their ids.
	sessions := slices.SortedStableFunc(slices.Values(f.Sessions), func(a, b replay.Session) int {
		return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Agent, b.Agent), cmp.Compare(f.pseudonym(a.ID), f.pseudonym(b.ID)))
	})
	for _, session := range sessions {
		report.Sessions = append(report.Sessions, Session{f.pseudonym(session.ID), allowed("agent", session.Agent), releaseOf(session.Version)})
	}
	report.Timeline, report.Uncertain = f.timeline(), f.uncertain(report)
	if i := slices.IndexFunc(report.Timeline, func(s Step) bool { return s.Failure }); i >= 0 {
		report.Failure = report.Timeline[i].Incident
	}
	return report
}

// pseudonym also depends on the root, so that it does not link the reports of two projects.
func (f *facts) pseudonym(session string) string {
	mac := hmac.New(sha256.New, f.secret)
	fmt.Fprintf(mac, "session %q %q", f.Root.Key(), session)
	return fmt.Sprintf("session-%x", mac.Sum(nil)[:3])
}

func platformOf(root evidence.Path) Code {
	switch home := string(root.Home()); {
	case root.Windows():
		return "windows"
	case strings.HasPrefix(home, "/Users/"):
		return "macos"
	case home != "":
		return "linux"
	}
	return other
}

// rank puts first the incident at the moment, then sweeping ones that later work did not outweigh.
// Any other may well be routine.
func (f *facts) rank(i replay.Incident) int {
	return slices.Index([]bool{i.ID == f.Moment.Incident, i.Sweeping && !i.Possible && i.Lines > i.WrittenAfter, true}, true)
}

const (
	routine       = 2
	mostIncidents = 6
)

// timeline tells the gravest incidents, and sums each session's changes between one and the next.
func (f *facts) timeline() []Step {
	gravest := slices.SortedStableFunc(slices.Values(f.Incidents), func(a, b replay.Incident) int {
		return cmp.Or(f.rank(a)-f.rank(b), b.Lines-a.Lines)
	})
	gravest = gravest[:min(len(gravest), mostIncidents)]
	steps, changes := []Step{}, f.Changes
	take := func(before int) (taken []replay.Change) {
		n := sort.Search(len(changes), func(i int) bool { return changes[i].Step >= before })
		taken, changes = changes[:n], changes[n:]
		return taken
	}
	for _, incident := range slices.SortedStableFunc(slices.Values(gravest), func(a, b replay.Incident) int { return a.Step - b.Step }) {
		steps = append(steps, f.work(take(incident.Step))...)
		take(incident.Step + 1) // the incident's own
		told := f.incident(incident)
		steps = append(steps, Step{told.Minutes, told.Session, 0, told, incident.ID == gravest[0].ID && f.rank(incident) < routine})
	}
	return append(steps, f.work(changes)...)
}

// work gives a step for each of the last few sessions, and one for all before them.
func (f *facts) work(changes []replay.Change) []Step {
	const mostSessions = 3
	var steps []Step
	places := map[string]int{}
	for _, change := range changes {
		if _, known := places[change.Session]; !known {
			places[change.Session] = len(steps)
			steps = append(steps, Step{Minutes: f.offset(change.Time), Session: f.pseudonym(change.Session)})
		}
		steps[places[change.Session]].Changes++
	}
	for ; len(steps) > mostSessions; steps = steps[1:] {
		steps[1] = Step{Minutes: steps[0].Minutes, Changes: steps[0].Changes + steps[1].Changes}
	}
	return steps
}

const hour, day = 60, 24 * 60

// offset is coarser the later it is, and nil for an event with no time.
func (f *facts) offset(t evidence.Time) *int {
	if t == 0 || f.First == 0 {
		return nil
	}
	minutes := int(max(t-f.First, 0) / 60_000)
	switch {
	case minutes < hour:
		minutes -= minutes % 5
	case minutes < 2*day:
		minutes -= minutes % hour
	default:
		minutes -= minutes % day
	}
	return &minutes
}

func (f *facts) coverage() Coverage {
	c := Coverage{
		Moment: allowed("moment", string(f.Moment.Kind)), Files: len(f.Files), Lost: len(f.Lost), Later: len(f.Later), Fragments: len(f.Fragments),
		ByReason: []ReasonCount{}, ByFileType: []TypeCount{},
		ByLabel: []LabelCount{
			{Status: replay.Recovered, Confidence: replay.Exact}, {Status: replay.Reconstructed, Confidence: replay.Strong},
			{Status: replay.Reconstructed, Confidence: replay.Partial}, {Status: replay.Reconstructed, Confidence: replay.Inferred},
			{Status: replay.Missing, Confidence: replay.None},
		},
	}
	reasons, types := map[replay.Reason]int{}, map[Code]map[replay.Status]int{}
	for _, file := range f.Files {
		if i := slices.IndexFunc(c.ByLabel, func(l LabelCount) bool { return l.Confidence == file.Confidence }); i >= 0 {
			c.ByLabel[i].Files++
		}
		for _, reason := range file.Reasons {
			reasons[reason]++
		}
		fileType := fileTypeOf(file.Path)
		if types[fileType] == nil {
			types[fileType] = map[replay.Status]int{}
		}
		types[fileType][file.Status]++
	}
	for _, reason := range replay.Reasons() {
		if reasons[reason] > 0 {
			c.ByReason = append(c.ByReason, ReasonCount{reason, reasons[reason]})
		}
	}
	slices.SortStableFunc(c.ByReason, func(a, b ReasonCount) int { return b.Files - a.Files })
	for _, fileType := range codesOf("file_type") {
		if n := types[fileType]; n != nil {
			c.ByFileType = append(c.ByFileType, TypeCount{fileType, n[replay.Recovered], n[replay.Reconstructed], n[replay.Missing]})
		}
	}
	return c
}

func (f *facts) verdicts() []Verdicts {
	rows := []Verdicts{}
	for _, operation := range []replay.Operation{replay.OpWrite, replay.OpEdit, replay.OpRemove, replay.OpMove} {
		n := map[replay.Verdict]int{}
		for _, change := range f.Changes {
			if change.Operation == operation {
				n[change.Verdict]++
			}
		}
		if len(n) > 0 {
			rows = append(rows, Verdicts{operation, n[replay.AgreeOK], n[replay.AgreeFail], n[replay.DivergedOK], n[replay.DivergedFail], n[replay.Unchecked]})
		}
	}
	return rows
}

func (f *facts) uncertain(report *Report) []Uncertain {
	counts := map[Code]int{"unmodelled_commands": f.Commands.Changing - f.Commands.Modelled, "unread_records": f.problems}
	for _, row := range report.Coverage.ByFileType {
		counts["reconstructed_files"] += row.Reconstructed
		counts["missing_files"] += row.Missing
	}
	for _, row := range report.Verdicts {
		counts["diverged_changes"] += row.DivergedOK + row.DivergedFail
		counts["unchecked_changes"] += row.Unchecked
	}
	for _, file := range f.Files {
		counts["gaps"] += len(file.Gaps)
	}
	for _, incident := range f.Incidents {
		if incident.Possible {
			counts["possible_incidents"]++
		}
	}
	open := []Uncertain{}
	for _, code := range codesOf("uncertainty") {
		if counts[code] > 0 {
			open = append(open, Uncertain{code, counts[code]})
		}
	}
	return open
}

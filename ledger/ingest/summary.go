package ingest

import (
	"cmp"
	"slices"

	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// Summary is what one ingest did.
type Summary struct {
	Ledger string         `json:"ledger"`
	Agents []AgentSummary `json:"agents"`
	// Problems are those in the bytes that it added.
	Problems []ledger.Problem `json:"problems"`
	// Skipped could not be read, or not to the end. Refused broke a rule of their format or a limit.
	Skipped []stores.Skipped `json:"skipped"`
	Refused []stores.Skipped `json:"refused"`
	// LeftOut counts the files that a root or a starting time ruled out.
	LeftOut    int `json:"left_out"`
	Reindexed  int `json:"reindexed"`
	GitObjects int `json:"git_objects"`
}

// AgentSummary counts one agent's files. Bytes, Entries and Problems count only what was added.
type AgentSummary struct {
	// Agent is empty for files in a store that no reader claims.
	Agent     string `json:"agent"`
	New       int    `json:"new"`
	Grown     int    `json:"grown"`
	Unchanged int    `json:"unchanged"`
	// SideFiles counts the new ones that are backups or spilled output.
	SideFiles int   `json:"side_files"`
	Bytes     int64 `json:"bytes"`
	Entries   int   `json:"entries"`
	Problems  int   `json:"problems"`
}

func newSummary(path string) *Summary {
	return &Summary{Ledger: path, Agents: []AgentSummary{}, Problems: []ledger.Problem{}, Skipped: []stores.Skipped{}, Refused: []stores.Skipped{}}
}

func (s *Summary) agent(name string) *AgentSummary {
	at, known := slices.BinarySearchFunc(s.Agents, name, func(a AgentSummary, name string) int { return cmp.Compare(a.Agent, name) })
	if !known {
		s.Agents = slices.Insert(s.Agents, at, AgentSummary{Agent: name})
	}
	return &s.Agents[at]
}

func (s *Summary) skip(origin string, err error) {
	s.Skipped = append(s.Skipped, stores.Skip(origin, err))
}

func (s *Summary) count(before, after ledger.Source, problems []ledger.Problem) {
	agent := s.agent(after.Agent)
	switch {
	case before.ID == 0 && after.Side:
		agent.New++
		agent.SideFiles++
	case before.ID == 0:
		agent.New++
	case before.Size < after.Size:
		agent.Grown++
	default:
		agent.Unchanged++
		return
	}
	agent.Bytes += after.Size - before.Size
	agent.Entries += max(after.Entries-before.Entries, 0)
	first := len(s.Problems)
	for _, problem := range problems {
		problem.Origin, problem.Agent = after.Origin, after.Agent
		agent.Problems += problem.Count
		if at := slices.IndexFunc(s.Problems[first:], func(p ledger.Problem) bool { return p.Kind == problem.Kind && p.Detail == problem.Detail }); at >= 0 {
			s.Problems[first+at].Count += problem.Count
		} else {
			s.Problems = append(s.Problems, problem)
		}
	}
}

func (s *Summary) sort() {
	slices.SortStableFunc(s.Problems, func(a, b ledger.Problem) int { return cmp.Compare(a.Origin, b.Origin) })
	for _, files := range [][]stores.Skipped{s.Skipped, s.Refused} {
		slices.SortStableFunc(files, func(a, b stores.Skipped) int { return cmp.Compare(a.Path, b.Path) })
	}
}

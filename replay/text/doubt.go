package text

// Doubt is a set of reasons why known text may not be what the file holds.
type Doubt uint16

const (
	UnseenChange   Doubt = 1 << iota // a record contradicted the replay, and this part was not shown again
	Formatter                        // a formatter, fixer, generator or package manager covered the file
	UnknownProgram                   // a program that is not modelled may have written it
	GitOperation                     // a merge, pull, rebase or checkout of unknown content may have
	Overlap                          // calls touched it at the same time, in no recorded order
	MayNotHaveRun                    // it rests on a change that may not have happened
	DamagedRecord                    // an unreadable record may have changed it
	UncertainEdit                    // the tool's result for this edit is not certain
	Superseded                       // the file is known to have changed since, to unknown content
	Drifted                          // changes or views were placed on text that did not match them
)

package shell

import "example.com/recover/evidence"

// answer is a truth value that may be unknown.
type answer uint8

const (
	no answer = iota
	unsure
	yes
)

func known(truth bool) answer {
	if truth {
		return yes
	}
	return no
}

func (a answer) not() answer { return yes - a }

// status is the exit status of a command that succeeds if the answer is yes.
func (a answer) status() evidence.Exit {
	switch a {
	case yes:
		return success
	case no:
		return failure
	}
	return evidence.Exit{}
}

var (
	success = evidence.Exit{Known: true}
	failure = evidence.Exit{Known: true, Code: evidence.SomeFailure}
)

func succeeded(status evidence.Exit) answer {
	if !status.Known {
		return unsure
	}
	return known(status.Code == 0)
}

// conflict reports whether two statuses cannot be one.
func conflict(a, b evidence.Exit) bool {
	vague := a.Code != 0 && b.Code != 0 && (a == failure || b == failure)
	return a.Known && b.Known && a.Code != b.Code && !vague
}

// judged passes on an answer that rests on the replayed files, as far as those are trusted.
func (p *pass) judged(a answer) answer {
	if p.sceptical {
		return unsure
	}
	return a
}

package ingest

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// DamagedText undoes the commonest escapes in JSON that cannot be parsed, so that the names in it can be found.
func DamagedText(damaged []byte) string {
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\n", `\t`, "\t", `\"`, `"`, `\/`, "/").Replace(string(damaged))
}

var stampedMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`":\s*"(\d{4}-\d\d-\d\dT[\d:.]+Z)"`) })

// latestStamp is the latest time that a member of broken JSON has for its value.
func latestStamp(damaged []byte) (latest evidence.Time) {
	for _, match := range stampedMember().FindAllSubmatch(damaged, -1) {
		latest = max(latest, evidence.ParseTime(string(match[1])))
	}
	return latest
}

func stopsShort(failure error) bool { return errors.Is(failure, io.ErrUnexpectedEOF) }

func reason(failure error) string {
	if stopsShort(failure) {
		return "it is cut short"
	}
	return stores.Skip("", failure).Reason
}

// pastFailure is a failure to read a file, met again at the end of its stored bytes.
type pastFailure string

func (f pastFailure) Error() string { return string(f) }

func (f pastFailure) Read([]byte) (int, error) {
	if f == "" {
		return 0, io.EOF
	}
	return 0, f
}

// storedContent reads a source as its file was read.
func storedContent(l *ledger.Ledger, source ledger.Source) io.Reader {
	return io.MultiReader(l.Content(source), resumeOf(source).Failure)
}

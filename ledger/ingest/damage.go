package ingest

import (
	"errors"
	"io"
	"strings"

	"example.com/recover/evidence/stores"
)

// DamagedText undoes the commonest escapes in JSON that cannot be parsed, so that the names in it can be found.
func DamagedText(damaged []byte) string {
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\n", `\t`, "\t", `\"`, `"`, `\/`, "/").Replace(string(damaged))
}

func stopsShort(failure error) bool { return errors.Is(failure, io.ErrUnexpectedEOF) }

func reason(failure error) string {
	if stopsShort(failure) {
		return "it is cut short"
	}
	return stores.Skip("", failure).Reason
}

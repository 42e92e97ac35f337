package redact

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

const (
	shortestKnown       = 6
	shortestDistinctive = 8
)

// Distinctive reports whether a secret's value will not turn up in ordinary text by chance.
func Distinctive(value string) bool {
	return len(value) >= shortestDistinctive && !(wordy(value) && !strings.ContainsAny(value, digits+"!@#$%^&*"))
}

// distinctive copies the found values that are Distinctive.
func distinctive(text string, found []Finding) []string {
	var values []string
	for _, f := range found {
		if value := text[f.Start:f.End]; Distinctive(value) {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	values = slices.Compact(values)
	for i, value := range values {
		values[i] = strings.Clone(value)
	}
	return values
}

func findExact(values *WordSet, text string) []Finding {
	var found []Finding
	for at, word := range values.In(text) {
		if value := values.words[word]; strings.HasPrefix(text[at:], value) {
			found = append(found, Finding{at, at + len(value), KnownValue})
		}
	}
	return found
}

func jsonEscaped(value string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	encoder.Encode(value) // a string into a buffer cannot fail
	return string(quoted.Bytes()[1 : quoted.Len()-2])
}

// environmentSecrets picks the values of secret-named variables from "NAME=value" pairs.
func environmentSecrets(environ []string) []string {
	var values []string
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if strength := nameStrength(name); strength >= strongName && !placeholder(value) ||
			strength == weakName && strings.HasSuffix(strings.ToUpper(name), "KEY") && random(value) {
			values = append(values, value)
		}
	}
	return values
}

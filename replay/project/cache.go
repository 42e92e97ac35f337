package project

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"example.com/recover/replay"
)

// maxCachedContent keeps the cache small beside the records. Above it, only labels and histories are cached.
const maxCachedContent = 32 << 20

// Reuse says what a caller needs of a result, if an earlier replay of the same evidence will do.
// A reused result has only its root, moment, files, histories and incidents.
type Reuse uint8

const (
	// Never is for whatever writes files or reports.
	Never Reuse = iota
	Labels
	Contents
)

// stamp is what must be equal for a cached result to be reused, beside the ledger's evidence.
type stamp struct{ Build, Base, Before, Kept string }

// cacheEntry gives the key and stamp for a request, and false for one that is unlikely to be repeated.
// The number of keys is small, so that the cache does not grow with use.
func (r *Recovery) cacheEntry(request Request) (key string, _ stamp, ok bool) {
	if request.At != 0 || request.Keep != nil && request.KeepName == "" {
		return "", stamp{}, false
	}
	program, _ := os.Executable()
	build, err := os.Stat(program)
	if err != nil {
		return "", stamp{}, false
	}
	base, err := json.Marshal(r.Base)
	key = fmt.Sprintf("replay %q %q %v %v %v", r.Options.Root, request.Mappings, request.Latest, request.Before != "", request.Keep != nil)
	return key, stamp{fmt.Sprint(program, build.Size(), build.ModTime().UnixNano()), string(base), request.Before, request.KeepName}, err == nil
}

// reuse sets the result from the cache, if that has it. Any failure just means a replay.
func (r *Recovery) reuse(request Request) bool {
	key, want, ok := r.cacheEntry(request)
	if !ok || request.Reuse == Never {
		return false
	}
	value, _, _ := r.Ledger.Cached(key)
	decoder := gob.NewDecoder(bytes.NewReader(value))
	var got stamp
	var has Reuse
	var result cachedResult
	if decoder.Decode(&got) != nil || got != want || decoder.Decode(&has) != nil || has < request.Reuse || decoder.Decode(&result) != nil {
		return false
	}
	r.Result = &replay.Result{
		Root: r.Options.Root, Moment: result.Moment, Files: result.Files, Histories: result.Histories, Incidents: result.Incidents,
	}
	return true
}

// cachedResult is the part of a result that questions about single files and incidents need.
type cachedResult struct {
	Moment    replay.Moment
	Files     []replay.File
	Histories []replay.History
	Incidents []replay.Incident
}

// Cache stores the result for later questions, if that is still to be done. It must come before any change to the evidence.
// A failure, as on a read-only ledger, only makes those questions slower.
func (r *Recovery) Cache() {
	if r.store != nil {
		r.store()
		r.store = nil
	}
}

// prepareCache sets aside what Cache is to store, which is the result before any filter.
func (r *Recovery) prepareCache(request Request) {
	key, stamp, ok := r.cacheEntry(request)
	if !ok {
		return
	}
	has, result := Contents, cachedResult{r.Moment, slices.Clone(r.Files), slices.Clone(r.Histories), r.Incidents}
	if size := result.contentSize(); size > maxCachedContent && request.Keep != nil {
		return
	} else if size > maxCachedContent {
		has = Labels
		for i := range result.Files {
			result.Files[i].Content = ""
		}
	}
	r.store = func() {
		var value bytes.Buffer
		encoder := gob.NewEncoder(&value)
		if encoder.Encode(stamp) == nil && encoder.Encode(has) == nil && encoder.Encode(result) == nil {
			r.Ledger.Cache(key, value.Bytes())
		}
	}
}

func (c cachedResult) contentSize() (size int) {
	for _, file := range c.Files {
		size += len(file.Content)
	}
	for _, history := range c.Histories {
		for _, version := range history.Versions {
			size += len(version.File.Content)
		}
	}
	return size
}

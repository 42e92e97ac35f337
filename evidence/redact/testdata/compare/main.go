// Command compare runs the redactor beside betterleaks' own detector, with validation off.
// It is a module of its own, so that the detector's dependencies stay out of the product's.
//
//	cd evidence/redact/testdata/compare && go run . "$(go env GOROOT)/src"
package main

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	"github.com/betterleaks/betterleaks/sources"

	"example.com/recover/evidence/redact"
	"example.com/recover/evidence/redact/redacttest"
)

const firstSeed, seeds = 1000, 20

func main() {
	rules, err := config.Default()
	if err != nil {
		log.Fatal(err)
	}
	detector := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	detector.MaxDecodeDepth = 5 // the default of its command
	onlyTheirs := recall(rules, detector)
	if len(os.Args) > 1 {
		source(os.Args[1], detector)
	}
	if onlyTheirs > 0 {
		log.Fatalf("%d secrets were found by betterleaks and not hidden", onlyTheirs)
	}
}

func recall(rules *config.Config, detector *detect.Detector) (onlyTheirs int) {
	type tally struct{ samples, theirs, ours, onlyTheirs int }
	rows := map[string]tally{}
	for seed := range uint64(seeds) {
		g := redacttest.New(firstSeed + seed)
		for group, samples := range map[string][]redacttest.Sample{"providers": g.Providers(rules), "everyday": g.Everyday()} {
			for _, sample := range samples {
				for encoding, s := range redacttest.Encodings(sample) {
					row := rows[group+", "+encoding]
					row.samples++
					theirs := false
					for _, finding := range detector.DetectString(s.Text) {
						theirs = theirs || redacttest.Shows(finding.Secret, sample.Secret) || redacttest.Shows(finding.Secret, s.Secret)
					}
					redacted := redact.Redactor{}.Text(s.Text)
					ours := !redacttest.Shows(redacted, s.Secret)
					if theirs {
						row.theirs++
					}
					if ours {
						row.ours++
					} else if theirs {
						row.onlyTheirs++
						onlyTheirs++
						log.Printf("not hidden: %s, %s: %.200q", s.Name, encoding, redacted)
					}
					rows[group+", "+encoding] = row
				}
			}
		}
	}
	fmt.Println("| Secrets | Samples | betterleaks finds | recover hides | Only betterleaks |")
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		row := rows[name]
		fmt.Printf("| %s | %d | %d | %d | %d |\n", name, row.samples, row.theirs, row.ours, row.onlyTheirs)
	}
	return onlyTheirs
}

// source counts the hits in the Go files under root, tests apart, and the CPU time that they take.
func source(root string, detector *detect.Detector) {
	files := map[string]string{}
	err := filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") {
			return err
		}
		data, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, root)] = string(data)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	measure := func(name string, count func(path, text string) int) {
		size, hits, start := 0, map[bool]int{}, cpuTime()
		for path, text := range files {
			size += len(text)
			hits[strings.HasSuffix(path, "_test.go")] += count(path, text)
		}
		fmt.Printf("%s: %d files, %d MB, %d hits outside tests, %d in tests, %.1f MB per CPU second\n",
			name, len(files), size/1e6, hits[false], hits[true], float64(size)/1e6/(cpuTime()-start).Seconds())
	}
	measure("recover", func(_, text string) int { return len(redact.Redactor{}.Find(text)) })
	measure("betterleaks", func(path, text string) int {
		return len(detector.Detect(sources.Fragment{Raw: text, Attributes: map[string]string{sources.AttrPath: path}}))
	})
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/recover/replay"
)

// Action is what a restore does about one file.
type Action string

const (
	Create  Action = "create"
	Replace Action = "replace"
	// Same and Differs leave an existing file alone.
	Same    Action = "same"
	Differs Action = "differs"
	// HasGaps and NoContent leave a file out.
	HasGaps   Action = "has_gaps"
	NoContent Action = "missing"
	// Blocked means that the file cannot be written safely.
	Blocked Action = "blocked"
)

// RestoreOptions widen what a restore does.
type RestoreOptions struct {
	// Replace moves a file that differs into a keep folder, named by Now, and writes the recovered one.
	Replace bool
	Now     time.Time
	// WithGaps also writes files that have gaps, and lets a partial file replace another.
	WithGaps bool
}

// Step is the plan for one file.
type Step struct {
	Path       string            `json:"path"`
	Action     Action            `json:"action"`
	Status     replay.Status     `json:"status"`
	Confidence replay.Confidence `json:"confidence"`
	// Why says what kept the file from being written, where Action does not.
	Why string `json:"why,omitempty"`

	file File
	// old is the file that is there now.
	old fs.FileInfo
}

// Restore is a plan to put files back into a folder.
type Restore struct {
	Dir   string `json:"dir"`
	Steps []Step `json:"files"`
	// Keep is the folder within Dir that receives replaced files, if there are any.
	Keep string `json:"keep,omitempty"`
}

// PlanRestore decides what to do about each file. It only reads.
func PlanRestore(dir string, files []replay.File, opts RestoreOptions) (*Restore, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(resolved(dir)), "/"), isGit) {
		return nil, fmt.Errorf("%s is inside .git, which restore never touches", dir)
	}
	root, err := os.OpenRoot(dir)
	if err == nil {
		defer root.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	plan := &Restore{Dir: dir, Steps: make([]Step, len(files))}
	for i, name := range systemRules().Names(pathsWithContent(files)) {
		step := &plan.Steps[i]
		*step = Step{Path: files[i].Path, Status: files[i].Status, Confidence: files[i].Confidence}
		step.file = File{Name: name, Content: files[i].Content, Executable: files[i].Executable}
		if err := step.decide(root, len(files[i].Gaps) > 0, opts); err != nil {
			step.Action, step.Why = Blocked, err.Error()
		}
		if step.Action == Replace && plan.Keep == "" {
			plan.Keep = freeName(root, ".recover-kept-"+opts.Now.Format("2006-01-02-150405"))
		}
	}
	return plan, nil
}

// systemRules cannot ask the file system, since planning writes nothing. Apply still refuses any collision.
func systemRules() Rules {
	return Rules{FoldsCase: runtime.GOOS == "darwin" || runtime.GOOS == "windows", Windows: runtime.GOOS == "windows"}
}

// pathsWithContent blanks the missing files, which need no name.
func pathsWithContent(files []replay.File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		if file.Status != replay.Missing {
			paths[i] = file.Path
		}
	}
	return paths
}

// resolved follows the links in as much of an absolute path as exists.
func resolved(dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil || filepath.Dir(dir) == dir {
		return cmp.Or(real, dir)
	}
	return filepath.Join(resolved(filepath.Dir(dir)), filepath.Base(dir))
}

func freeName(root *os.Root, wanted string) string {
	for name, n := wanted, 2; ; name, n = fmt.Sprintf("%s-%d", wanted, n), n+1 {
		if _, err := root.Lstat(name); err != nil {
			return name
		}
	}
}

func (s *Step) decide(root *os.Root, hasGaps bool, opts RestoreOptions) (err error) {
	if s.Status == replay.Missing {
		s.Action = NoContent
		return nil
	}
	if rules := systemRules(); rules.key(s.file.Name) != rules.key(s.Path) {
		return errors.New("its name is unsafe or taken; replay writes it under another")
	}
	if root != nil {
		if s.old, err = lookUp(root, s.file.Name); err != nil {
			return err
		}
	}
	same := false
	if s.old != nil && s.old.Size() == int64(len(s.file.Content)) {
		if same, err = holds(root, s.file); err != nil {
			return err
		}
	}
	switch {
	case same:
		s.Action = Same
	case hasGaps && !opts.WithGaps:
		s.Action = HasGaps
	case s.old == nil:
		s.Action = Create
	case opts.Replace && s.Confidence == replay.Partial && !opts.WithGaps:
		s.Action, s.Why = Differs, "yours is likelier to be right; --with-gaps replaces it all the same"
	case opts.Replace:
		s.Action = Replace
	default:
		s.Action = Differs
	}
	return nil
}

// lookUp finds a regular file, or nothing. It follows no link: even one that stays inside could lead into .git.
func lookUp(root *os.Root, name string) (info fs.FileInfo, err error) {
	walked := ""
	for element := range strings.SplitSeq(name, "/") {
		walked = path.Join(walked, element)
		switch info, err = root.Lstat(walked); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("%s is a link", walked)
		case walked != name && info.Mode().Type() != fs.ModeDir:
			return nil, fmt.Errorf("%s is not a folder", walked)
		case walked == name && !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a regular file", walked)
		}
	}
	return info, nil
}

func holds(root *os.Root, file File) (bool, error) {
	content, err := root.ReadFile(file.Name)
	return string(content) == file.Content, err
}

// Count is how many files get an action.
func (r *Restore) Count(action Action) int {
	n := 0
	for _, step := range r.Steps {
		if step.Action == action {
			n++
		}
	}
	return n
}

// Existing reads the file that is in a step's place now. It is nil if there is none.
func (r *Restore) Existing(step Step) (*replay.File, error) {
	if step.old == nil {
		return nil, nil
	}
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	content, err := root.ReadFile(step.file.Name)
	return &replay.File{Content: string(content), Executable: step.old.Mode()&0o100 != 0}, err
}

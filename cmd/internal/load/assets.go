package load

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"sync"
)

var (
	scriptImport = regexp.MustCompile(`(?m)^import (?:[^;]* from )?"([^"]+)"`)
	// againSpread finds how a Ducks page spreads its new stream after a rematch. A baseline may name the constant otherwise.
	againSpread = regexp.MustCompile(`(?m)^const FOLLOW\w* = ([\d.]+);`)

	unpackers = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

// unpack returns a copy of a body, without any gzip.
func unpack(body []byte) []byte {
	unpacker := unpackers.Get().(*gzip.Reader)
	defer unpackers.Put(unpacker)
	if unpacker.Reset(bytes.NewReader(body)) != nil {
		return bytes.Clone(body)
	}
	plain, _ := io.ReadAll(unpacker) // A page that is cut short names no player.
	return plain
}

// assetsOf lists the paths of a page's styles, scripts and icons.
func assetsOf(page []byte) (paths []string) {
	const prefix = "/static/"
	for _, rest := range bytes.Split(page, []byte(`="`+prefix))[1:] {
		paths = append(paths, prefix+string(rest[:max(0, bytes.IndexAny(rest, `"#`))]))
	}
	return paths
}

// scripts reads each of a site's scripts once, however many phones fetch it.
type scripts struct {
	mu      sync.Mutex
	imports map[string][]string
	spread  float64
}

func (s *scripts) importsOf(name string, body []byte) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	imports, known := s.imports[name]
	if known {
		return imports
	}
	body = unpack(body)
	for _, found := range scriptImport.FindAllSubmatch(body, -1) {
		imports = append(imports, path.Join(path.Dir(name), string(found[1])))
	}
	if found := againSpread.FindSubmatch(body); found != nil {
		s.spread, _ = strconv.ParseFloat(string(found[1]), 64) // It is digits.
	}
	s.imports[name] = imports
	return imports
}

// followSpread is how many milliseconds for each player the site's pages take to follow a rematch.
func (s *scripts) followSpread() (float64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.spread == 0 {
		return 0, errors.New("no script of the site says how its pages follow a rematch")
	}
	return s.spread, nil
}

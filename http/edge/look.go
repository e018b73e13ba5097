package edge

import (
	"net/http"
	"regexp"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"parlor/domain/room"
)

const (
	// lookLife is how long an edge may serve a logo that has been replaced or erased.
	lookLife = time.Minute
	// maxLookFiles bounds memory: a logo takes at most room.MaxLogoBytes.
	maxLookFiles = 256
)

// lookPath matches a match's logo, and the stylesheet of an accent colour.
var lookPath = regexp.MustCompile(`^/(logo/[0-9A-Z]{26}/[0-9A-Z]{26}|accent/[0-9a-f]{6}\.css)$`)

// lookCache keeps the files of matches' looks, which a whole hall asks for at once.
type lookCache struct {
	origin  *origin
	fetches singleflight.Group

	files *lru.Cache[string, *lookFile] // by path
}

func newLookCache(o *origin) *lookCache {
	files, _ := lru.New[string, *lookFile](maxLookFiles) // It fails only for a size below 1.
	return &lookCache{origin: o, files: files}
}

type lookFile struct {
	contentType string
	caching     string
	body        []byte
	expires     time.Time
}

func (f *lookFile) write(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", f.contentType)
	w.Header().Set("Cache-Control", f.caching)
	_, _ = w.Write(f.body) // A client that has gone needs no answer.
	return nil
}

// get returns nil if the origin has no such file, and must say why itself.
func (c *lookCache) get(path string) *lookFile {
	file, _, _ := c.fetches.Do(path, func() (any, error) { return c.load(path), nil })
	return file.(*lookFile)
}

func (c *lookCache) load(path string) *lookFile {
	if file, ok := c.files.Get(path); ok && c.origin.cfg.Hub.Now().Before(file.expires) {
		return file
	}
	c.files.Remove(path)
	file := c.fetch(path)
	if file != nil {
		c.files.Add(path, file)
	}
	return file
}

func (c *lookCache) fetch(path string) *lookFile {
	res, err := c.origin.get(c.origin.requests, path, room.MaxLogoBytes+1)
	if err != nil || res.status != http.StatusOK || len(res.body) > room.MaxLogoBytes {
		return nil
	}
	return &lookFile{
		contentType: res.header.Get("Content-Type"),
		caching:     res.header.Get("Cache-Control"),
		body:        res.body,
		expires:     c.origin.cfg.Hub.Now().Add(lookLife),
	}
}

package load

import (
	"encoding/json"
	"sync"

	"parlor/cmd/internal/wire"
)

// View is what bots need of a public view.
type View struct {
	Version   int64   `json:"version"`
	Phase     string  `json:"phase"`
	Round     int     `json:"round"`
	Players   int     `json:"players"`
	Next      string  `json:"next"`
	Alive     int     `json:"alive"`
	LastRound *Result `json:"lastRound"`
	Winner    struct {
		PlayerID string `json:"playerId"`
	} `json:"winner"`
}

// Result is the outcome of a round.
type Result struct {
	Round  int            `json:"round"`
	Counts map[string]int `json:"counts"`
	Out    []string       `json:"out"`
}

func (v *View) over() bool { return v.Phase == "finished" || v.Phase == "cancelled" }

// viewCache decodes each frame of a match once, however many bots are sent it.
type viewCache struct {
	mu   sync.RWMutex
	byID map[string]*View
}

func (vs *viewCache) of(event wire.Event) (*View, error) {
	vs.mu.RLock()
	v := vs.byID[string(event.ID)]
	vs.mu.RUnlock()
	if v != nil {
		return v, nil
	}
	if err := json.Unmarshal(event.Data, &v); err != nil {
		return nil, err
	}
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.byID == nil {
		vs.byID = map[string]*View{}
	}
	vs.byID[string(event.ID)] = v
	return v, nil
}

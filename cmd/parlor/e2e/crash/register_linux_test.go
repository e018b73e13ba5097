package crash_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"math"
	random "math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"parlor/cmd/parlor/internal/apptest"
)

const (
	firstName = "Name 0"
	// never is when a write returns whose outcome is unknown: it may take effect at any time.
	never = math.MaxInt64
)

// register reads and writes the name of a match in its lobby, and keeps the history. It never repeats a write.
type register struct {
	t     *testing.T
	match apptest.Match
	began time.Time
	names atomic.Int64

	mu      sync.Mutex
	history []porcupine.Operation
}

// access is a write of a name, or a read that has returned one.
type access struct {
	isWrite bool
	name    string
}

func (r *register) now() int64 { return int64(time.Since(r.began)) }

func (r *register) record(a access, call, returned int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = append(r.history, porcupine.Operation{Input: a, Call: call, Return: returned})
}

func (r *register) write(node *apptest.Client) {
	name := fmt.Sprint("Name ", r.names.Add(1))
	call := r.now()
	reply, err := node.Try(http.MethodPost, r.match.API("/details"), r.match.Token, obj{"name": name})
	returned := r.now()
	if err != nil || reply.Status == http.StatusServiceUnavailable {
		returned = never
	} else if reply.Status != http.StatusOK {
		r.t.Errorf("a write gets %d: %s", reply.Status, reply.Body)
	}
	r.record(access{isWrite: true, name: name}, call, returned)
}

// read returns the version that it has seen, or 0.
func (r *register) read(node *apptest.Client) int64 {
	route := []string{"", "/poll"}[random.IntN(2)]
	call := r.now()
	reply, err := node.Try(http.MethodGet, r.match.API(route), "", nil)
	if err != nil || reply.Status == http.StatusServiceUnavailable {
		return 0
	}
	var view struct {
		Name    string
		Version int64
	}
	if reply.Status != http.StatusOK || json.Unmarshal([]byte(reply.Body), &view) != nil {
		r.t.Errorf("a read gets %d: %s", reply.Status, reply.Body)
		return 0
	}
	r.record(access{name: view.Name}, call, r.now())
	return view.Version
}

// newFollower returns what one client does again and again: it reads at some node and then follows
// a stream at another for a while. It must never see a version go back.
func (r *register) newFollower(ctx context.Context, anyNode func() *apptest.Client) func() {
	var latest int64
	see := func(version int64) {
		if version < latest {
			r.t.Errorf("a client sees version %d after %d", version, latest)
		}
		latest = version
	}
	return func() {
		if version := r.read(anyNode()); version > 0 {
			see(version)
		}
		ctx, cancel := context.WithTimeout(ctx, random.N(3*time.Second))
		defer cancel()
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, anyNode().URL+r.match.API("/stream"), nil)
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			return
		}
		defer reply.Body.Close()
		lines := bufio.NewReader(reply.Body)
		for line, err := lines.ReadString('\n'); err == nil; line, err = lines.ReadString('\n') {
			if id, isID := strings.CutPrefix(line, "id: "); isID {
				version, _ := strconv.ParseInt(strings.TrimSpace(id), 10, 64)
				see(version)
			}
		}
	}
}

func (r *register) requireLinearizable() {
	seen := map[string]bool{}
	for _, op := range r.history {
		if a := op.Input.(access); !a.isWrite {
			seen[a.name] = true
		}
	}
	// An unanswered write that nobody read fits at the very end, and would only slow the search.
	history := slices.DeleteFunc(r.history, func(op porcupine.Operation) bool {
		return op.Return == never && !seen[op.Input.(access).name]
	})
	model := porcupine.Model{
		Init: func() any { return firstName },
		Step: func(state, input, _ any) (bool, any) {
			a := input.(access)
			return a.isWrite || a.name == state, a.name
		},
	}
	if result := porcupine.CheckOperationsTimeout(model, history, 5*time.Minute); result != porcupine.Ok || len(seen) < 2 {
		r.t.Errorf("the history of %d reads and writes, with %d names read, is %s", len(history), len(seen), result)
	}
	r.t.Logf("checked a history of %d reads and writes", len(history))
}

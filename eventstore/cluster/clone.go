package cluster

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"parlor/eventstore"
)

const (
	// cloneLimit bounds one copy. An erasure does not reach a clone on its way, so this also bounds how long a text can outlive one.
	cloneLimit = 9 * time.Minute
	// The names of a clone in the data folder.
	outgoingClone = eventstore.FileName + ".outgoing"
	incomingClone = eventstore.FileName + ".incoming"
)

func (n *Node) removeClones() error {
	return errors.Join(n.removeClone(outgoingClone), n.removeClone(incomingClone))
}

func (n *Node) removeClone(name string) error {
	path := filepath.Join(n.cfg.Dir, name)
	return errors.Join(os.RemoveAll(path), os.RemoveAll(path+"-journal"))
}

// sendClone answers a node's tip with this node's log, unless that would lose events.
func (n *Node) sendClone(w http.ResponseWriter, r *http.Request) {
	var tip eventstore.Tip
	if !readJSON(w, r, &tip) {
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), cloneLimit)
	defer cancel()
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(cloneLimit)) // Every connection of the link has deadlines.
	n.cloning.Lock()
	defer n.cloning.Unlock()
	extends, err := n.extends(ctx, tip)
	if err == nil && !extends {
		http.Error(w, "the histories differ", http.StatusConflict)
		return
	}
	if err == nil {
		err = n.writeClone(ctx, w)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	}
}

// writeClone returns an error only if it has written nothing.
func (n *Node) writeClone(ctx context.Context, w http.ResponseWriter) error {
	path := filepath.Join(n.cfg.Dir, outgoingClone)
	defer n.removeClone(outgoingClone) //nolint:errcheck // The next copy or start tries again.
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	if err := eventstore.Clone(ctx, n.cfg.Dir, path); err != nil {
		return err
	}
	file, err := os.Open(path) //nolint:gosec // The folder is the operator's choice.
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Length", strconv.FormatInt(info.Size(), 10))
	_, _ = io.Copy(w, file) // The other node notices a short body.
	return nil
}

// copyFrom replaces this node's log with another's that extends it. It logs a failure that is
// worth another try, and returns any other.
func (n *Node) copyFrom(ctx context.Context, place int) (done bool, _ error) {
	const pause = time.Second
	source := n.cfg.Peers[place]
	n.log.Info("copying the log", "from", source)
	defer n.removeClone(incomingClone) //nolint:errcheck // The next copy or start tries again.
	path := filepath.Join(n.cfg.Dir, incomingClone)
	err := n.fetchClone(ctx, place, path)
	if refusal, ok := errors.AsType[*statusError](err); ok && refusal.status == http.StatusConflict {
		return false, errDiverged(n.cfg.Addr, source)
	}
	if err == nil {
		err = n.store.PrepareToReplace(ctx, path)
	}
	if err != nil {
		n.log.Warn("cannot copy the log", "from", source, "error", err)
		sleep(ctx, pause)
		return false, nil
	}
	if err := n.install(ctx, path); err != nil {
		return false, err
	}
	n.log.Info("copied the log", "from", source)
	return true, nil
}

func (n *Node) fetchClone(ctx context.Context, place int, path string) error {
	ctx, cancel := context.WithTimeout(ctx, cloneLimit)
	defer cancel()
	defer context.AfterFunc(n.peers.contact(place), cancel)()
	tip, err := n.tip(ctx)
	if err != nil {
		return err
	}
	body, err := n.post(ctx, place, "/clone", tip)
	if err != nil {
		return err
	}
	defer body.Close()
	file, err := os.OpenFile(path, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600) //nolint:gosec // The folder is the operator's choice.
	if err != nil {
		return err
	}
	_, err = io.Copy(file, body)
	return errors.Join(err, file.Close())
}

func (n *Node) install(ctx context.Context, path string) error {
	if n.mark.Load().History == "" {
		if err := n.forgetStream(); err != nil {
			return err
		}
	}
	n.storeMu.Lock()
	defer n.storeMu.Unlock()
	store, err := n.store.Replace(ctx, path)
	if err != nil {
		return err
	}
	n.store = store
	mark, err := store.Mark(ctx)
	if err != nil {
		return err
	}
	return n.adopt(mark)
}

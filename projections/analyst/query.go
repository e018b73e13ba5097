package analyst

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"parlor/domain"
	"parlor/projections/stats"
)

// maxStartTime is how long a child process may take to start. It does not count toward MaxQueryTime.
const maxStartTime = 10 * time.Second

// Result is the answer to a query.
type Result struct {
	Columns   []string  `json:"columns"`
	Rows      [][]Value `json:"rows" doc:"An infinity is the text Infinity or -Infinity, and a blob is a text such as x'00ff'"`
	Truncated bool      `json:"truncated" doc:"There were more than 1,000 rows, or more than 4 MiB"`
	Progress
}

var (
	errTooSlow       = domain.BadField("sql", "api.sqlTooSlow", "Most", fmt.Sprintf("%g", MaxQueryTime.Seconds()))
	errTooMuchMemory = domain.BadField("sql", "api.sqlTooMuchMemory", "Most", MaxMemoryBytes>>20)
)

// Query runs one statement that reads the tables of the schema.
func (svc *Service) Query(ctx context.Context, text string) (Result, error) {
	statement, err := oneStatement(text)
	if err != nil {
		return Result{}, err
	}
	svc.catchUp(ctx)
	if err := svc.queries.Enter(ctx); err != nil {
		return Result{}, err
	}
	defer svc.queries.Leave()
	return svc.query(ctx, statement, MaxQueryTime)
}

func (svc *Service) query(ctx context.Context, statement string, timeLimit time.Duration) (Result, error) {
	answer, err := askChild(ctx, request{
		Path:      svc.stats.Path(),
		Statement: statement,
		Tables:    svc.stats.Schema().TableNames(),
	}, timeLimit)
	switch {
	case domain.CodeOf(err) != "":
		return Result{}, err
	case err != nil:
		return Result{}, svc.unreadable(ctx, err)
	case answer.Refusal != nil:
		return Result{}, answer.Refusal
	case answer.Failure != "":
		if answer.Damaged {
			// SQLite's error cannot cross the pipe. This one has the file checked just the same.
			svc.stats.Suspect(stats.ErrOutdated)
		}
		return Result{}, svc.unreadable(ctx, errors.New(answer.Failure))
	}
	rows := make([][]Value, len(answer.Rows))
	for i, cells := range answer.Rows {
		for _, cell := range cells {
			rows[i] = append(rows[i], Value{cell})
		}
	}
	return Result{
		Columns:   answer.Columns,
		Rows:      rows,
		Truncated: answer.Truncated,
		Progress:  svc.progressAt(answer.Position),
	}, nil
}

// askChild runs a request in a new process, which is gone when it returns. A
// query that goes past its time or memory gets a refusal as the error.
func askChild(ctx context.Context, req request, timeLimit time.Duration) (reply, error) {
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	child, err := childCommand(ctx)
	if err != nil {
		return reply{}, err
	}
	var stderr bytes.Buffer
	child.Stderr = &stderr
	stdin, err := child.StdinPipe()
	if err != nil {
		return reply{}, err
	}
	stdout, err := child.StdoutPipe()
	if err != nil {
		return reply{}, err
	}
	if err := child.Start(); err != nil {
		return reply{}, err
	}

	deadline := time.AfterFunc(maxStartTime, func() { kill(errors.New("the query's process did not start in time")) })
	var answer reply
	err = awaitReady(stdout)
	deadline.Stop()
	if err == nil {
		timeout := time.AfterFunc(timeLimit, func() { kill(errTooSlow) })
		defer timeout.Stop()
		err = gob.NewEncoder(stdin).Encode(req)
	}
	if err == nil {
		err = gob.NewDecoder(stdout).Decode(&answer)
	}
	stopped := context.Cause(ctx)
	kill(nil)
	exit := child.Wait()
	switch {
	case err == nil:
		return answer, nil
	case stopped != nil:
		return reply{}, stopped
	case child.ProcessState.ExitCode() == exitTooMuchMemory:
		return reply{}, errTooMuchMemory
	}
	return reply{}, fmt.Errorf("the query's process failed: %w: %.1000s", errors.Join(err, exit), &stderr)
}

// childCommand runs this program again, as a query's process.
func childCommand(ctx context.Context) (*exec.Cmd, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(ctx, program) //nolint:gosec // It is this program.
	child.Args = []string{"parlor-query"}      // The name that ps shows.
	// The server's environment holds secrets. Only TZ is passed on, for SQL's 'localtime'.
	child.Env = []string{childVariable + "=1", "GOMAXPROCS=2"}
	if zone, ok := os.LookupEnv("TZ"); ok {
		child.Env = append(child.Env, "TZ="+zone)
	}
	return child, nil
}

// awaitReady reads up to the child's readyByte, past anything that another package's init has printed.
func awaitReady(stdout io.Reader) error {
	next := make([]byte, 1)
	for {
		if _, err := io.ReadFull(stdout, next); err != nil || next[0] == readyByte {
			return err
		}
	}
}

package eventstore

import (
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// A change is the statements of one transaction with their arguments, which another log of the same
// content runs to reach the same result. It is a list of items: a tag, a number and, for some tags,
// that many bytes. The tags are part of the log's format.
const (
	tagNull  = iota
	tagInt   // the number is the value
	tagFloat // the number has its bits
	tagText
	tagBlob
	tagQuery   // defines the next query, counted from 0
	tagRun     // runs the query of that number, with the values since the last
	tagErasure // says that the transaction erases texts
)

var errBadChange = errors.New("a replicated transaction cannot be read")

// recording is a change in the making.
type recording struct {
	data    []byte
	queries map[string]int64
}

func (r *recording) item(tag byte, number int64) {
	r.data = binary.AppendVarint(append(r.data, tag), number)
}

func (r *recording) text(tag byte, text string) {
	r.item(tag, int64(len(text)))
	r.data = append(r.data, text...)
}

func (r *recording) statement(query string, args []any) error {
	number, known := r.queries[query]
	if !known {
		number = int64(len(r.queries))
		r.queries[query] = number
		r.text(tagQuery, query)
	}
	for _, arg := range args {
		if err := r.value(arg); err != nil {
			return err
		}
	}
	r.item(tagRun, number)
	return nil
}

func (r *recording) value(arg any) error {
	value, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return err
	}
	switch v := value.(type) {
	case nil:
		r.item(tagNull, 0)
	case int64:
		r.item(tagInt, v)
	case bool:
		if v {
			r.item(tagInt, 1)
		} else {
			r.item(tagInt, 0)
		}
	case float64:
		r.item(tagFloat, int64(math.Float64bits(v))) //nolint:gosec // Only the bits matter.
	case string:
		r.text(tagText, v)
	case []byte:
		if v == nil {
			r.item(tagNull, 0)
		} else {
			r.text(tagBlob, string(v))
		}
	default:
		return fmt.Errorf("a %T cannot be replicated", arg)
	}
	return nil
}

// replay runs a change in this transaction.
func (w *writeTx) replay(change []byte) {
	var queries []string
	var args []any
	for len(change) > 0 && w.err == nil {
		tag, number, body, rest, err := nextItem(change)
		change = rest
		switch {
		case err != nil:
			w.err = err
		case tag == tagNull:
			args = append(args, nil)
		case tag == tagInt:
			args = append(args, number)
		case tag == tagFloat:
			args = append(args, math.Float64frombits(uint64(number))) //nolint:gosec // Only the bits matter.
		case tag == tagText:
			args = append(args, string(body))
		case tag == tagBlob:
			args = append(args, body)
		case tag == tagQuery:
			queries = append(queries, string(body))
		case tag == tagRun && number >= 0 && number < int64(len(queries)):
			w.run(queries[number], args...)
			args = args[:0]
		case tag == tagErasure:
			w.erased = true
		default:
			w.err = errBadChange
		}
	}
}

func nextItem(change []byte) (tag byte, number int64, body, rest []byte, _ error) {
	tag = change[0]
	number, width := binary.Varint(change[1:])
	if width <= 0 {
		return 0, 0, nil, nil, errBadChange
	}
	rest = change[1+width:]
	if tag != tagText && tag != tagBlob && tag != tagQuery {
		return tag, number, nil, rest, nil
	}
	if number < 0 || number > int64(len(rest)) {
		return 0, 0, nil, nil, errBadChange
	}
	return tag, number, rest[:number], rest[number:], nil
}

package engine

import (
	"container/heap"
	"time"
)

// notInHeap is the heapIndex of a family that is not among the deadlines.
const notInHeap = -1

// deadlines is a heap of families, with the earliest deadline on top.
type deadlines []*family

func (d deadlines) Len() int { return len(d) }

func (d deadlines) Less(i, j int) bool {
	if order := d[i].schedule.deadline.Compare(d[j].schedule.deadline); order != 0 {
		return order < 0
	}
	return d[i].id < d[j].id // so that a seeded run repeats exactly
}

func (d deadlines) Swap(i, j int) {
	d[i], d[j] = d[j], d[i]
	d[i].schedule.heapIndex = i
	d[j].schedule.heapIndex = j
}

func (d *deadlines) Push(x any) {
	f := x.(*family)
	f.schedule.heapIndex = len(*d)
	*d = append(*d, f)
}

func (d *deadlines) Pop() any {
	last := len(*d) - 1
	f := (*d)[last]
	f.schedule.heapIndex = notInHeap
	(*d)[last] = nil
	*d = (*d)[:last]
	return f
}

// set gives a family a deadline. The zero time is none.
func (d *deadlines) set(f *family, deadline time.Time) {
	if f.schedule.heapIndex != notInHeap {
		if deadline.Equal(f.schedule.deadline) {
			return
		}
		heap.Remove(d, f.schedule.heapIndex)
	}
	f.schedule.deadline = deadline
	if !deadline.IsZero() {
		heap.Push(d, f)
	}
}

// earliest is the next deadline, or the zero time.
func (d deadlines) earliest() time.Time {
	if len(d) == 0 {
		return time.Time{}
	}
	return d[0].schedule.deadline
}

func (d deadlines) anyDue(now time.Time) bool { return isDue(d.earliest(), now) }

func (d *deadlines) popEarliest() *family { return heap.Pop(d).(*family) }

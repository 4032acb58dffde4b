/*
 * pages.h
 *		Reading a heap table a page at a time, through PostgreSQL's own scan node.
 *
 * The node still finds each page and decides which of its tuples are visible, so
 * pruning, parallel scans, bitmaps, snapshots and predicate locks all work as ever.
 * But it is asked only for the first tuple of a page.  We take the others from its
 * list of visible tuples, and do its filtering and projecting for it.
 */
#ifndef SK_PAGES_H
#define SK_PAGES_H

#include "pg/batch/evaluator.h"
#include "pg/batch/vector.h"

typedef struct SkHeapScan SkHeapScan;

/*
 * The scans that can be read this way: the plan itself, or those under its Append nodes.
 * Their expressions are prepared.
 */
extern List *sk_take_over_heap_scans(PlanState *plan, SkEvaluator *evaluator);

/* The scan that returned this slot, or NULL.  The slot's contents mean nothing. */
extern SkHeapScan *sk_heap_scan_of(List *scans, const TupleTableSlot *slot);

typedef struct SkPageReader SkPageReader;

/* Compiles the scan's conditions and the fields, in the current memory context. */
extern SkPageReader *sk_make_page_reader(SkHeapScan *scan, const SkRows *rows,
										 const SkEvaluator *evaluator);

/* To be called when the scan has returned a slot. */
extern void sk_start_page(SkPageReader *reader);

/* Reads a batch, perhaps of no rows, from the page.  False if the page is used up. */
extern bool sk_read_page(SkPageReader *reader, SkRows *rows);

#endif

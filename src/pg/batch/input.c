/*
 * input.c
 *		Reading the plan below in batches: heap scans by page, and all else by slot.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "utils/datum.h"
#include "utils/expandeddatum.h"
#include "utils/memutils.h"

#include "pg/batch/expression.h"
#include "pg/batch/input.h"
#include "pg/batch/pages.h"

/* Copying this much takes about as long as a batch of one row. */
#define MAX_COPIED_SIZE ((size_t) 8 * 1024)

/* A column of the plan's rows that some field needs. */
typedef struct Copied
{
	int column;
	int16 length;
	bool by_value;
	SkVector *vector;
} Copied;

struct SkInput
{
	PlanState *plan;
	List *heap_scans;
	const SkEvaluator *evaluator;
	bool at_end;

	/* Each node has its own slot, so under an Append the slot tells which one is speaking. */
	TupleTableSlot *slot;
	SkHeapScan *heap_scan; /* NULL if it is no heap scan */
	bool slot_is_waiting;

	SkPageReader *page_reader; /* for the latest heap scan */
	SkHeapScan *page_scan;
	MemoryContext page_context;

	SkExpression **fields; /* NULL until a row comes by slot */
	Copied *copied;
	int ncopied;
};

SkInput *
sk_start_input(PlanState *plan, List *heap_scans, const SkEvaluator *evaluator)
{
	SkInput *input = palloc0(sizeof(SkInput));

	input->plan = plan;
	input->heap_scans = heap_scans;
	input->evaluator = evaluator;
	input->page_context =
		AllocSetContextCreate(CurrentMemoryContext, "BatchAgg table", ALLOCSET_DEFAULT_SIZES);
	return input;
}

/* False at the end, after which the plan is not called again. */
static inline bool
next_slot(SkInput *input)
{
	if (input->slot_is_waiting || input->at_end)
	{
		input->slot_is_waiting = false;
		return !input->at_end;
	}

	TupleTableSlot *slot = ExecProcNode(input->plan);

	input->at_end = TupIsNull(slot);
	if (unlikely(slot != input->slot))
	{
		input->slot = slot;
		input->heap_scan = input->at_end ? NULL : sk_heap_scan_of(input->heap_scans, slot);
	}
	return !input->at_end;
}

static void
start_page(SkInput *input, const SkRows *rows)
{
	if (input->page_scan != input->heap_scan)
	{
		MemoryContext caller = MemoryContextSwitchTo(input->page_context);

		MemoryContextReset(input->page_context);
		input->page_reader = sk_make_page_reader(input->heap_scan, rows, input->evaluator);
		input->page_scan = input->heap_scan;
		MemoryContextSwitchTo(caller);
	}
	sk_start_page(input->page_reader);
}

static void
prepare_for_slots(SkInput *input, const SkRows *rows)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(input));
	TupleDesc row_type = ExecGetResultType(input->plan);
	SkColumns *columns = sk_make_columns(row_type, input->evaluator);

	input->fields = sk_compile_fields(columns, rows);
	input->copied = palloc(row_type->natts * sizeof(Copied));
	for (int i = 0; i < row_type->natts; i++)
		if (columns->vectors[i])
			input->copied[input->ncopied++] =
				(Copied){i, TupleDescAttr(row_type, i)->attlen,
						 TupleDescAttr(row_type, i)->attbyval, columns->vectors[i]};
	MemoryContextSwitchTo(caller);
}

/*
 * A slot's values last only until the plan is called again, so they are copied.  But a
 * join can repeat a large one in every row, and it is cheaper to end the batch with that.
 * Adds their detoasted size to "size", and returns whether another row may follow.
 */
static inline bool
copy_slot(const SkInput *input, SkRows *rows, size_t *size)
{
	TupleTableSlot *slot = input->slot;
	int row = rows->count++;
	bool all_copied = true;
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	slot_getallattrs(slot);
	for (const Copied *copied = input->copied; copied < input->copied + input->ncopied; copied++)
	{
		Datum value = slot->tts_values[copied->column];
		bool is_null = slot->tts_isnull[copied->column];
		size_t value_size = sk_detoasted_size(value, is_null, copied->length);

		if (value_size > MAX_COPIED_SIZE && !VARATT_IS_EXTERNAL_ONDISK(DatumGetPointer(value)))
		{
			value = MakeExpandedObjectReadOnly(value, false, copied->length);
			all_copied = false;
		}
		else if (!copied->by_value && !is_null)
			value = datumCopy(value, false, copied->length);
		copied->vector->values[row] = value;
		copied->vector->nulls[row] = is_null;
		*size += value_size;
	}
	MemoryContextSwitchTo(caller);
	return all_copied && *size <= SK_BATCH_BYTES && rows->count < rows->limit;
}

static void
read_slots(SkInput *input, SkRows *rows)
{
	if (input->fields == NULL)
		prepare_for_slots(input, rows);

	size_t size = 0;

	rows->count = 0;
	while (copy_slot(input, rows, &size) && next_slot(input))
	{
		if (input->heap_scan)
		{
			input->slot_is_waiting = true;
			break;
		}
	}

	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	sk_evaluate_fields(input->fields, rows);
	MemoryContextSwitchTo(caller);
}

static bool
read_page(SkInput *input, SkRows *rows)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	bool found = input->page_reader && sk_read_page(input->page_reader, rows);

	MemoryContextSwitchTo(caller);
	return found;
}

bool
sk_read_input(SkInput *input, SkRows *rows)
{
	while (!read_page(input, rows))
	{
		if (!next_slot(input))
			return false;
		if (input->heap_scan == NULL)
		{
			read_slots(input, rows);
			break;
		}
		start_page(input, rows);
	}
	return true;
}

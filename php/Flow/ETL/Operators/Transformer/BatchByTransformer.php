<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Kernels\Keys;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\SetsBatches;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;
use Throwable;

/**
 * Cuts where a column's value changes, wherever its input was cut.
 *
 * @internal
 */
final class BatchByTransformer extends SchemaKeepingStep implements SetsBatches
{
    public readonly int $index;

    /** @param positive-int $minSize */
    public function __construct(
        Schema $schema,
        string $column,
        public readonly int $minSize,
    ) {
        parent::__construct($schema);
        $this->index = $schema->indexOf($column);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        [$parts, $held, $previous, $failure] = [[], 0, null, null];

        try {
            foreach ($batches as $rows) {
                $column = $rows->columnAt($this->index);
                $start = 0;

                foreach (Keys::of($column->type(), $column->physicals()) as $row => $key) {
                    if ($key !== $previous && ($held + $row - $start) >= $this->minSize) {
                        $full = Rows::concat($this->schema, $backend, ...[
                            ...$parts,
                            $rows->slice($start, $row - $start),
                        ]);
                        [$parts, $held, $start] = [[], 0, $row];

                        yield $full;
                    }

                    $previous = $key;
                }

                $parts[] = $rows->drop($start);
                $held += $rows->count() - $start;
            }
        } catch (Throwable $thrown) {
            $failure = $thrown;
        }

        if ($parts !== []) {
            yield Rows::concat($this->schema, $backend, ...$parts);
        }

        if ($failure !== null) {
            throw $failure;
        }
    }

    public function label(): string
    {
        return 'Transformer: BatchByTransformer';
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Foundation\Generators;
use Flow\ETL\Kernels\RowKeys;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Spill\KeyedLoads;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Passes on the first row of each key as it comes, and holds only the keys. Once they fill the budget,
 * rows with further keys are spilled, and thinned out after the input has ended.
 *
 * @internal
 */
final class DropDuplicatesTransformer extends SchemaKeepingStep
{
    /** A string's header and its slot in a hash table that may be half empty. */
    private const BYTES_PER_KEY = 112;

    /** @var non-empty-list<int> the position of each key column */
    public readonly array $keys;

    /** @param non-empty-list<string> $columns */
    public function __construct(
        Schema $schema,
        array $columns,
        public readonly Budget $budget,
    ) {
        parent::__construct($schema);
        $this->keys = array_map($schema->indexOf(...), $columns);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $stream = Generators::relayed($batches);
        $seen = [];
        $bytes = 0;

        for (; ($rows = $stream->current()) !== null && !$this->budget->isFilledBy($bytes); $stream->next()) {
            $firsts = $this->firsts($rows, $seen);

            foreach ($firsts as $key => $_) {
                $seen[$key] = true;
                $bytes += \strlen((string) $key) + self::BYTES_PER_KEY;
            }

            if ($firsts !== []) {
                yield count($firsts) === $rows->count() ? $rows : $rows->gather(array_values($firsts));
            }
        }

        foreach ((new KeyedLoads($this->schema, $this->keys, $this->budget))->of($this->unseen(
            $stream,
            $seen,
        )) as $load) {
            // A load that comes as a stream has only one key.
            $rows = $load instanceof Rows ? $load : $load->current() ?? Rows::empty($this->schema, $backend);

            foreach ($rows->gather(array_values($this->firsts($rows, [])))->chunks($this->budget->batchSize) as $chunk) {
                yield $chunk->adoptedBy($backend);
            }
        }
    }

    public function label(): string
    {
        return 'Transformer: DropDuplicatesTransformer';
    }

    /**
     * @param array<array-key, true> $seen
     * @return array<array-key, int> the first row of each new key
     */
    private function firsts(Rows $rows, array $seen): array
    {
        $firsts = [];

        foreach (RowKeys::grouping($rows, $this->keys) as $row => $key) {
            if (!isset($seen[$key])) {
                $firsts[$key] ??= $row;
            }
        }

        return $firsts;
    }

    /**
     * @param Generator<mixed, Rows> $stream may be partly read
     * @param array<array-key, true> $seen
     * @return Generator<int, Rows>
     */
    private function unseen(Generator $stream, array $seen): Generator
    {
        for (; ($rows = $stream->current()) !== null; $stream->next()) {
            yield $rows->gather(array_values($this->firsts($rows, $seen)));
        }
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Kernels\SeenKeys;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Generator;

/**
 * Passes on the first row of each key as it comes, and holds only the keys.
 *
 * @internal
 */
final class DropDuplicatesTransformer extends SchemaKeepingStep
{
    /** @var non-empty-list<int> the position of each key column */
    public readonly array $keys;

    /** @param non-empty-list<string> $columns */
    public function __construct(
        Schema $schema,
        array $columns,
        public readonly ?int $memoryBytes = null,
    ) {
        parent::__construct($schema);
        $this->keys = array_map($schema->indexOf(...), $columns);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $seen = new SeenKeys(array_map(fn(int $key): Type => $this->schema->all()[$key]->type(), $this->keys));

        foreach ($batches as $rows) {
            $kept = $seen->admit(array_map(static fn(int $key): array => $rows->columnAt(
                $key,
            )->physicals(), $this->keys));

            if ($kept !== []) {
                yield count($kept) === $rows->count() ? $rows : $rows->gather($kept);
            }
        }
    }

    public function label(): string
    {
        return 'Transformer: DropDuplicatesTransformer';
    }
}

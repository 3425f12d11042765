<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Closure;
use Flow\ETL\Foundation\Exception\DataDependentSchemaException;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/**
 * A `map()` or a `withColumn()` whose types only the results of its closure can tell. It has no steps: a trigger
 * replaces it, and all that comes before it, by a source.
 *
 * @internal
 */
final class UntypedClosure implements Node
{
    /** @param ?string $column the one that it computes; null if it gives whole rows */
    public function __construct(
        public readonly Closure $closure,
        public readonly ?string $column,
    ) {}

    public function details(): array
    {
        return [$this->column === null ? 'Changes columns known only at run time' : "Changes columns: {$this->column}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        throw DataDependentSchemaException::closure($this->column);
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}

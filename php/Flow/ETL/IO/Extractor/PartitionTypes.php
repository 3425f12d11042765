<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Types\Type;

/** The types of partition columns that no schema declares. */
final class PartitionTypes
{
    /** @param array<array-key, Type<mixed>> $types by column name */
    public function __construct(
        private readonly array $types = [],
    ) {}

    /**
     * @internal
     * @param list<string> $columns the partition columns of the path
     */
    public function assertWithin(array $columns, string $uri): void
    {
        foreach (array_keys(array_diff_key($this->types, array_flip($columns))) as $name) {
            throw new InvalidArgumentException(sprintf(
                'partitionTypes() names "%s", which is not a partition column of "%s". %s',
                $name,
                $uri,
                $columns === [] ? 'That path has none.' : 'Choose one of: ' . implode(', ', $columns) . '.',
            ));
        }
    }

    /**
     * @internal
     * @return ?Type<mixed>
     */
    public function get(string $name): ?Type
    {
        return $this->types[$name] ?? null;
    }
}

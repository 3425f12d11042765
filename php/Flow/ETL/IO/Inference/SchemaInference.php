<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Inference;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;

/** @internal How much of a source is sampled for its schema, and which types may come out. */
final class SchemaInference
{
    public const SAMPLE_ROWS = 20_480;
    public const SAMPLE_BYTES = 4 * 1024 * 1024;
    public const SAMPLE_FILES = 10;

    /**
     * Files are sampled until both the rows and the bytes are reached. PHP_INT_MAX means no limit.
     *
     * @param ?list<Type> $types the candidates besides string; null for the format's own
     */
    public function __construct(
        public readonly int $sampleSize = self::SAMPLE_ROWS,
        public readonly int $sampleBytes = self::SAMPLE_BYTES,
        public readonly int $filesToSniff = self::SAMPLE_FILES,
        public readonly ?array $types = null,
        public readonly bool $allStrings = false,
        public readonly bool $unionByName = false,
    ) {}

    /** The same choice of types, from all rows and files. */
    public function widened(): self
    {
        return new self(PHP_INT_MAX, PHP_INT_MAX, PHP_INT_MAX, $this->types, $this->allStrings, unionByName: true);
    }

    /** Whether a column may be inferred as a type of this kind. String is always allowed. */
    public function allows(ColumnKind $kind): bool
    {
        if ($kind === ColumnKind::String || $this->allStrings) {
            return $kind === ColumnKind::String;
        }

        return $this->types === null || in_array($kind, array_map(ColumnKind::of(...), $this->types), true);
    }
}

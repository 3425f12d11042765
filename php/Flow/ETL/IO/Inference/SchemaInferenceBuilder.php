<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Inference;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Types\Type;
use Flow\Types\Types;

/** Says how much of a source is sampled for its schema, and which types may come out. */
final class SchemaInferenceBuilder
{
    private int $sampleSize = SchemaInference::SAMPLE_ROWS;
    private int $sampleBytes = SchemaInference::SAMPLE_BYTES;
    private int $filesToSniff = SchemaInference::SAMPLE_FILES;

    /** @var ?list<Type> */
    private ?array $types = null;
    private bool $allStrings = false;
    private bool $unionByName = false;

    /** Samples this many rows over all files, however few bytes they have; -1 samples all. */
    public function sampleSize(int $sampleSize): self
    {
        $this->sampleSize = self::limit('sampleSize', $sampleSize);
        $this->sampleBytes = 0;

        return $this;
    }

    /** Samples at most this many files; -1 samples all. */
    public function filesToSniff(int $filesToSniff): self
    {
        $this->filesToSniff = self::limit('filesToSniff', $filesToSniff);

        return $this;
    }

    public function everyRow(): self
    {
        return $this->sampleSize(-1);
    }

    public function everySource(): self
    {
        return $this->filesToSniff(-1);
    }

    /** A column that fits none of these types is a string. */
    public function types(Type ...$types): self
    {
        $this->types = array_map(Types::bare(...), array_values($types));
        $this->allStrings = false;

        return $this;
    }

    public function allStrings(): self
    {
        $this->allStrings = true;

        return $this;
    }

    public function unionByName(bool $unionByName = true): self
    {
        $this->unionByName = $unionByName;

        return $this;
    }

    /** @internal */
    public function build(): SchemaInference
    {
        return new SchemaInference(
            $this->sampleSize,
            $this->sampleBytes,
            $this->filesToSniff,
            $this->types,
            $this->allStrings,
            $this->unionByName,
        );
    }

    private static function limit(string $setting, int $value): int
    {
        if ($value < 1 && $value !== -1) {
            throw new InvalidArgumentException("{$setting} must be at least 1, or -1 for all, but got {$value}.");
        }

        return $value === -1 ? PHP_INT_MAX : $value;
    }
}

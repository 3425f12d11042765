<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Encoding;

use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\RuntimeException;

/** @internal Why some bytes cannot be decoded. Whoever catches it adds the place. */
final class Fault extends RuntimeException
{
    private string $column = '';

    public static function damaged(string $problem): self
    {
        return new self("{$problem}. The file is damaged: write or copy it again.");
    }

    /** @param string $method the reader's method that raises the limit */
    public static function pastLimit(string $claim, int $limit, string $method): self
    {
        return new self("{$claim}, but the limit is {$limit}. If the file is sound, raise it with {$method}().");
    }

    public static function outOfMemory(): self
    {
        return new self("it needs more memory than PHP's memory_limit leaves. If the file is sound, raise that.");
    }

    public function inColumn(string $name): self
    {
        $this->column = ", column \"{$name}\"";

        return $this;
    }

    /** @param string $place empty, or a comma and the part of the file */
    public function in(string $path, string $place = ''): InvalidFileFormatException
    {
        return new InvalidFileFormatException("Cannot read \"{$path}\"{$place}{$this->column}: {$this->getMessage()}");
    }
}

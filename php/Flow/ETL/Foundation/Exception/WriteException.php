<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Throwable;

final class WriteException extends RuntimeException
{
    /** @internal */
    public static function alreadyExists(string $uri): self
    {
        return new self(sprintf(
            'Destination path "%s" already exists. '
            . 'Choose another path, or call saveMode() with overwrite(), append() or ignore().',
            $uri,
        ));
    }

    /** @internal */
    public static function twoLoaders(string $path): self
    {
        return new self(
            "Two loaders of one run write to \"{$path}\", so the rows of one would be lost. Give each a place of its own, "
            . 'use append(), or let files of different names share a partition with overwrite() and keepOtherFiles().',
        );
    }

    /** @internal */
    public static function differsOnlyInCase(string $path): self
    {
        return new self(sprintf(
            'Two partitions would both be written to "%s": their values differ only in case, which this filesystem '
            . 'ignores. Give the values one case, or write to another filesystem.',
            $path,
        ));
    }

    /** @internal */
    public static function failed(string $uri, Throwable $cause): self
    {
        return new self(sprintf('Writing "%s" failed. %s', $uri, $cause->getMessage()), previous: $cause);
    }

    /** @internal */
    public static function sharedPath(string $path): self
    {
        return new self(sprintf(
            'Two partitions would both be written to "%s". Put a separator such as "_" between the placeholders.',
            $path,
        ));
    }
}

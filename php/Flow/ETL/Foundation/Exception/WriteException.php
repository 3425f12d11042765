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
    public static function brokenLink(string $path): self
    {
        return new self(
            "Cannot overwrite \"{$path}\": it is a link that leads to no file. Create its target, or remove it.",
        );
    }

    /** @internal */
    public static function changedSinceRead(string $path): self
    {
        return new self(
            "Nothing was written: another writer has added, changed or removed \"{$path}\" since this run listed it for "
            . 'reading, and rewriting its partition would lose or repeat rows. Run again.',
        );
    }

    /**
     * @internal
     * @param non-empty-list<string> $paths
     */
    public static function otherFiles(string $uri, array $paths): self
    {
        return new self(sprintf(
            'Nothing was written to "%s": "%s"%s not have the name or the place that this write gives its files, and '
            . 'may belong to another dataset. Call removeOtherFiles() or keepOtherFiles() on the loader.',
            $uri,
            min($paths),
            count($paths) === 1 ? ' does' : ' and ' . (count($paths) - 1) . ' more do',
        ));
    }

    /** @internal */
    public static function table(string $root, string $format): self
    {
        return new self(
            "Cannot write to \"{$root}\": it is a table in the {$format} format, whose log would not know of the change. "
            . ($format === 'Delta' ? 'Use to_delta(), or choose another directory.' : 'Choose another directory.'),
        );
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

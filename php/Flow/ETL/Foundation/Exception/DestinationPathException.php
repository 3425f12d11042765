<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** The path given to a file loader does not fit the loader's settings or its rows. */
final class DestinationPathException extends InvalidArgumentException
{
    /** @internal */
    public static function hasGlob(string $uri): self
    {
        return new self(sprintf(
            'Destination path "%s" is a glob. Name one file, or use {column} placeholders with partitionBy().',
            $uri,
        ));
    }

    /** @internal */
    public static function lacksExtension(string $uri): self
    {
        return new self(sprintf('Destination path "%s" must end in a file name with an extension.', $uri));
    }

    /** @internal */
    public static function lacksPart(string $uri): self
    {
        return new self(sprintf(
            'withMaxRowsPerFile() writes several files, so the file name in "%s" needs a {part} placeholder.',
            $uri,
        ));
    }

    /** @internal */
    public static function noColumnLeft(string $uri): self
    {
        return new self(sprintf(
            'Every column is a partition column, so nothing is left to write to "%s". '
            . 'Partition by fewer columns, or keep them in the files with writeColumns().',
            $uri,
        ));
    }

    /** @internal */
    public static function partInDirectory(string $uri): self
    {
        return new self(sprintf('In destination path "%s", {part} may only be in the file name.', $uri));
    }

    /** @internal */
    public static function reservedColumn(string $uri): self
    {
        return new self(sprintf(
            'In destination path "%s", {part} is reserved for the part number. Rename the partition column "part".',
            $uri,
        ));
    }

    /**
     * @internal
     * @param list<string> $columns
     */
    public static function unknownPlaceholder(string $uri, string $placeholder, array $columns): self
    {
        return new self(sprintf(
            'The placeholder {%s} in destination path "%s" is not a partition column. %s',
            $placeholder,
            $uri,
            $columns === []
                ? "Call partitionBy(partition_by('{$placeholder}')) on the loader."
                : 'Choose one of: ' . implode(', ', $columns) . '.',
        ));
    }
}

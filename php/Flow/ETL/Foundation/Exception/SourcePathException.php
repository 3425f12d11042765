<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Throwable;

/** The path given to a file source does not lead to readable data. */
final class SourcePathException extends InvalidArgumentException
{
    /**
     * @internal
     * @param list<string> $extensions
     */
    public static function emptyDirectory(string $uri, array $extensions): self
    {
        return new self(sprintf(
            'No file matches "%s": the directory holds no %s. To read other names, end the path with a glob such as "/*".',
            $uri,
            $extensions === [] ? 'files' : '.' . implode(' or .', $extensions) . ' files',
        ));
    }

    /** @internal */
    public static function doubleSlash(string $directory): self
    {
        return new self(
            "Cannot list \"{$directory}\": it holds keys that start with \"{$directory}//\", and no listing reaches those. "
            . 'Rename them, or read each by its full name and the others with a pattern that enters no directory here.',
        );
    }

    /** @internal */
    public static function table(string $root, string $format): self
    {
        return new self(
            "Cannot read the files of \"{$root}\": it is a table in the {$format} format, where they also hold deleted "
            . 'and uncommitted rows. '
            . ($format === 'Delta' ? 'Read it with from_delta()' : 'Export the table with a tool that reads its log')
            . ', or name a single file.',
        );
    }

    /** @internal */
    public static function missingFile(string $uri): self
    {
        return new self(sprintf('No file matches "%s": the path does not exist.', $uri));
    }

    /** @internal */
    public static function unfitPartition(
        string $path,
        string $column,
        string $text,
        string $type,
        ?Throwable $cause,
    ): self {
        return new self(
            sprintf(
                'Partition column "%s" has the value "%s" in "%s", which is not a valid %s. '
                . 'Give the column another type, or leave this path out of the pattern.',
                $column,
                $text,
                $path,
                $type,
            ),
            previous: $cause,
        );
    }

    /** @internal */
    public static function unmatchedPattern(string $uri): self
    {
        return new self(sprintf(
            'No file matches "%s". The last segment must match files, and names that start with "." or "_" are skipped.',
            $uri,
        ));
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

/**
 * How Spark gets the rows of a file. Files with equal readings share a view.
 *
 * @internal
 */
final readonly class Reading
{
    /** Stands for the view in `$from`. */
    public const VIEW = '<view>';

    /**
     * @param array<string, string> $options
     * @param list<string> $projections the view's columns
     * @param list<string> $columns the wanted columns that are in the files, over `$from`
     * @param string $from keeps the columns of the view, and may add to them
     * @param string $position over `$from`: what orders the rows of a file
     */
    public function __construct(
        public string $format,
        public string $schemaDdl,
        public array $options,
        public array $projections,
        public array $columns,
        public string $from = self::VIEW,
        public string $position = 'position',
    ) {}
}

<?php

declare(strict_types=1);

namespace Flow\CLI\Views;

use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\FileFormat;
use Flow\CLI\Files\Writers;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Formatter\AsciiTableFormatter;
use Symfony\Component\Console\Input\InputOption;

/** @internal Prints a frame as tables, or in a format for another program. */
final class RowsView
{
    public const BATCH_SIZE = 100;

    public const WIDTH = 20;

    public function __construct(
        private readonly Options $options,
        private readonly Terminal $terminal,
    ) {}

    /** @return list<InputOption> */
    public static function options(): array
    {
        return [
            Options::value(
                'output-truncate',
                'Cuts text to this width, by default ' . self::WIDTH . '; -1 for no limit',
            ),
            Options::repeated('output-columns', 'Shows only this column'),
            Options::value('output-file-format', 'In place of a table, one of ' . FileFormat::names()),
        ];
    }

    /** @param ?int $batchSize the rows of each table; null for all */
    public function show(DataFrame $frame, ?int $batchSize): int
    {
        $columns = $this->options->all('output-columns');
        $frame = $columns === [] ? $frame : $frame->select($columns);

        if ($this->options->text('output-file-format') === null) {
            return $this->tables($frame, $batchSize, $this->options->bound('output-truncate', self::WIDTH));
        }

        return (int) $frame
            ->write((new Writers($this->options))->of('-'))
            ->run(analyze: true)
            ?->statistics()
            ->totalRows();
    }

    /** @return int the number of rows */
    public function tables(DataFrame $frame, ?int $batchSize, ?int $width): int
    {
        [$formatter, $count] = [new AsciiTableFormatter(), 0];

        foreach ($batchSize === null ? [$frame->fetch()] : $frame->batchSize($batchSize)->get() as $rows) {
            $count += $rows->count();
            $this->terminal->show($formatter->format($rows, $width ?? false));
        }

        if ($count === 0 && $batchSize !== null) {
            $this->terminal->show("0 rows\n");
        }

        return $count;
    }
}

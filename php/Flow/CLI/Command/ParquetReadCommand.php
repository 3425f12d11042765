<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\FileFormat;
use Flow\CLI\Views\RowsView;

/** @internal */
final class ParquetReadCommand extends Command
{
    private const LIMIT = 10;

    public function __construct()
    {
        parent::__construct(
            ['parquet:read', 'parquet:read:data'],
            'Prints the first rows of a Parquet file',
            ['file' => self::INPUT],
            [
                Options::repeated('columns', 'Shows only this column'),
                Options::value('limit', 'How many rows, by default ' . self::LIMIT . '; -1 for all'),
                Options::value(
                    'batch-size',
                    'The rows of each table, by default ' . RowsView::BATCH_SIZE . '; -1 for all',
                ),
                Options::value(
                    'truncate',
                    'Cuts text to this width, by default ' . RowsView::WIDTH . '; -1 for no limit',
                ),
            ],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $frame = $this->read($options, $this->input($options, 'file'), FileFormat::Parquet)->limit($options->bound(
            'limit',
            self::LIMIT,
        ));
        $columns = $options->all('columns');
        (new RowsView($options, $terminal))->tables(
            $columns === [] ? $frame : $frame->select($columns),
            $options->bound('batch-size', RowsView::BATCH_SIZE, 1),
            $options->bound('truncate', RowsView::WIDTH),
        );

        return ExitCode::Success;
    }
}

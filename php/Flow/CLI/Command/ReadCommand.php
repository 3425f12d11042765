<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\Readers;
use Flow\CLI\Views\RowsView;

/** @internal */
final class ReadCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['file:read', 'read'],
            'Prints the rows of a file',
            ['input-file' => self::INPUT],
            [
                Options::value(
                    'input-file-batch-size',
                    'The rows of each table, by default ' . RowsView::BATCH_SIZE . '; -1 for all',
                ),
                ...RowsView::options(),
                ...Readers::options(),
            ],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $batchSize = $options->bound('input-file-batch-size', RowsView::BATCH_SIZE, 1);
        (new RowsView($options, $terminal))->show(
            $this->read($options, $this->input($options, 'input-file')),
            $batchSize,
        );

        return ExitCode::Success;
    }
}

<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\Readers;
use Flow\CLI\Files\Writers;
use Flow\CLI\Views\ReportView;

/** @internal */
final class ConvertCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['file:convert', 'convert'],
            'Writes the rows of a file in another format',
            ['input-file' => self::INPUT, 'output-file' => 'A file or URL, or - for standard output'],
            [...Writers::options(), ...ReportView::runOptions(), ...Readers::options(), self::unusedBatchSize()],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        [$input, $output] = [$this->input($options, 'input-file'), $options->argument('output-file')];
        $writer = (new Writers($options))->of($output);
        $frame = $this->read($options, $input)->write($writer);

        if (Writers::isStandardOutput($output)) {
            // The bar would be drawn among the rows, or over a pager.
            ReportView::runAsAsked($frame, $options, $terminal->aside());

            return ExitCode::Success;
        }

        // PHP calls no handler while it waits for a pipe.
        if (!$input->isStream()) {
            self::exitOnSignals();
        }

        ReportView::runAsAsked(self::watched($frame, $terminal), $options, $terminal);

        return ExitCode::Success;
    }

    /** Unlike a killed process, one that exits removes what it has staged. */
    private static function exitOnSignals(): void
    {
        if (!function_exists('pcntl_signal')) {
            return;
        }

        pcntl_async_signals(true);

        foreach ([SIGINT, SIGTERM] as $signal) {
            pcntl_signal($signal, static fn(int $signal): never => exit(128 + $signal));
        }
    }
}

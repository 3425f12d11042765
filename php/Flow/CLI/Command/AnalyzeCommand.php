<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\Readers;
use Flow\CLI\Views\ReportView;

/** @internal */
final class AnalyzeCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['file:analyze', 'analyze'],
            'Reads every row of a file, and prints a report',
            ['input-file' => self::INPUT],
            [...ReportView::options(), ...Readers::options(), self::unusedBatchSize()],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        ReportView::run(
            self::watched($this->read($options, $this->input($options, 'input-file')), $terminal),
            $options,
            $terminal,
        );

        return ExitCode::Success;
    }
}

<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Files\Readers;
use Flow\CLI\Views\RowsView;

/** @internal */
final class DescribeCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['file:describe', 'describe'],
            'Prints the type, counts, mean, extremes and quartiles of each column',
            ['input-file' => self::INPUT],
            [...RowsView::options(), ...Readers::options()],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        $frame = $this->read($options, $this->input($options, 'input-file'), isReadTwice: true);
        (new RowsView($options, $terminal))->show(self::watched($frame, $terminal)->describe(), null);

        return ExitCode::Success;
    }
}

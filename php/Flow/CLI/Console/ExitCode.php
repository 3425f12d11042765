<?php

declare(strict_types=1);

namespace Flow\CLI\Console;

/** @internal */
enum ExitCode: int
{
    case Success = 0;
    case Failure = 1;
    case Usage = 2;
    case Different = 3;

    /** What a shell reports for any program that SIGPIPE ends. */
    case ClosedPipe = 141;
}

<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

/** What a consumer can send into an extractor's generator. */
enum Signal
{
    case STOP;
}

<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

/** What a stage counts. Ours all count rows. */
enum ProgressUnit
{
    case rows;
    case groups;
    case files;
}

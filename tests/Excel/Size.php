<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

enum Size: string
{
    case Large = 'L';
}

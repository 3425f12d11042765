<?php

declare(strict_types=1);

// PHP cannot autoload functions, so every file that declares some is listed here.

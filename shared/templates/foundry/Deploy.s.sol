// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

{{imports}}
import { {{base}} } from "../test/support/{{base}}.sol";

contract Deploy is {{base}} {
    function run() external returns ({{type}} {{variable}}) {
{{body}}
    }
}
